import { useApi } from '@backstage/core-plugin-api';
import type {
  DriftException,
  ExceptionTerms,
  Finding,
} from 'backstage-plugin-drift-common';
import { useState } from 'react';
import { driftApiRef } from '../../api/DriftApi';
import { compareWithCurrent } from '../../model/findings';
import { count } from '../../model/text';
import { CheckField } from '../common/fields';
import { Notice } from '../common/Notice';
import { Muted } from '../common/text';
import { DifferenceList } from '../findings/DifferenceList';
import type { EndTask, RequestDraft } from '../tasks/Task';
import { OtherValue } from './ExceptionValues';
import { TermsDialog } from './TermsDialog';

const isInForce = ({ state }: DriftException) => state === 'approved';

interface RequestDialogProps {
  draft: RequestDraft & { findings: Finding[] };
  currentFindings?: Finding[];
  onClose: EndTask;
}

export function RequestDialog({
  draft,
  currentFindings = draft.findings,
  onClose,
}: RequestDialogProps) {
  const api = useApi(driftApiRef);
  const [leftOut, setLeftOut] = useState<string[]>([]);

  // The backend pins the values that are live on arrival, so those are shown.
  const { remaining, goneCount, changedCount } = compareWithCurrent(
    draft.findings,
    currentFindings,
  );
  const chosen = remaining.filter(({ id }) => !leftOut.includes(id));
  const offersChoice = draft.findings.length > 1;
  // What was approved for a field whose value has changed since.
  const approvedBefore = (finding: Finding) =>
    [draft.renews, ...draft.status.exceptions.filter(isInForce)]
      .find(one => one?.changedFindingIds?.includes(finding.id))
      ?.findings.find(({ id }) => id === finding.id);
  const isNew = changedCount > 0 || chosen.some(approvedBefore);
  const findingIds = chosen.map(({ id }) => id);

  async function submit(terms: ExceptionTerms) {
    await api.requestException({
      ...terms,
      findingIds,
      seen: Object.fromEntries(
        chosen.flatMap(({ id, changedAt }) =>
          changedAt ? [[id, changedAt]] : [],
        ),
      ),
    });
    onClose('The exception was requested.');
  }

  const withCheckbox = ({ id }: Finding, name: JSX.Element) => (
    <CheckField
      label={name}
      checked={!leftOut.includes(id)}
      onChange={checked =>
        setLeftOut(
          checked ? leftOut.filter(other => other !== id) : [...leftOut, id],
        )
      }
    />
  );

  return (
    <TermsDialog
      draft={draft}
      subject={chosen.length > 0 ? { findingIds } : undefined}
      isNew={isNew}
      title={
        draft.renews && !isNew ? 'Renew the exception' : 'Request an exception'
      }
      intro="Once someone else approves, the live values below are accepted until the end that you choose. If a value changes again, it is drift again."
      reasonHint="Why must this differ from Git?"
      submitDisabled={chosen.length === 0}
      onSubmit={submit}
      onCancel={() => onClose()}
    >
      {chosen.some(approvedBefore) && (
        <Notice
          tone="warning"
          title="The value has changed since it was approved, so this is a new request and needs its own reason."
        />
      )}
      {changedCount > 0 && (
        <Notice
          tone="warning"
          urgent
          title={`${count(changedCount, 'live value')} changed while you were writing. Check below.`}
        />
      )}
      {goneCount > 0 && (
        <Notice
          tone="info"
          urgent
          title={`${count(goneCount, 'finding')} resolved while you were writing, and left out.`}
        />
      )}
      {offersChoice && (
        <Muted>
          {chosen.length} of {count(remaining.length, 'finding')} chosen
        </Muted>
      )}
      <DifferenceList
        differences={remaining}
        note={finding => (
          <OtherValue label="Approved before" of={approvedBefore(finding)} />
        )}
        heading={offersChoice ? withCheckbox : undefined}
      />
    </TermsDialog>
  );
}
