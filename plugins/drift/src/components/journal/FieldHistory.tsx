import type { Finding, RecurringFinding } from 'backstage-plugin-drift-common';
import { Disclosure } from '../common/Disclosure';
import { JournalList } from './JournalList';

export function FieldHistory({
  entityRef,
  finding,
}: {
  entityRef: string;
  finding: Finding | RecurringFinding;
}) {
  return (
    <Disclosure title={`History of this ${finding.field ? 'field' : 'object'}`}>
      <JournalList
        filter={{ entityRef, findingId: finding.id }}
        scope="field"
        pageSize={5}
        emptyText="The journal has no entry on it."
      />
    </Disclosure>
  );
}
