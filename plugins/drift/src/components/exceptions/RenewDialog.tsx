import type {
  DriftException,
  EntityStatus,
} from 'backstage-plugin-drift-common';
import { useRef } from 'react';
import { useEntityStatus } from '../../hooks/useEntityStatus';
import { StatusView } from '../status/StatusView';
import type { EndTask } from '../tasks/Task';
import { FormDialog } from './FormDialog';
import { HandOverDialog } from './HandOverDialog';
import { PauseDialog } from './PauseDialog';
import { RequestDialog } from './RequestDialog';

/** The request of an exception's kind, filled in. It reads the entity itself, as the inbox has not. */
export function RenewDialog({
  renews,
  onClose,
}: {
  renews: DriftException;
  onClose: EndTask;
}) {
  const state = useEntityStatus(renews.entityRef);
  const first = useRef<EntityStatus>();
  first.current ??= state.loaded?.value;
  const status = first.current;

  if (!status) {
    return state.failure ? (
      <FormDialog
        title="Renew the exception"
        submitLabel="Send request"
        submitDisabled
        onCancel={() => onClose()}
      >
        <StatusView state={state} />
      </FormDialog>
    ) : null;
  }
  // The list that offered it may be older than a change of its value.
  const draft = {
    status,
    renews: status.exceptions.find(({ id }) => id === renews.id) ?? renews,
  };
  if (renews.kind === 'pause')
    return <PauseDialog draft={draft} onClose={onClose} />;
  if (renews.kind === 'hand-over')
    return <HandOverDialog draft={draft} onClose={onClose} />;

  const ids = new Set(renews.findings.map(({ id }) => id));
  return (
    <RequestDialog
      draft={{
        ...draft,
        findings: status.findings.filter(({ id }) => ids.has(id)),
      }}
      currentFindings={state.loaded?.value.findings}
      onClose={onClose}
    />
  );
}
