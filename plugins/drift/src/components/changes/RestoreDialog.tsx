import { useApi } from '@backstage/core-plugin-api';
import type {
  Change,
  EntityStatus,
  ExceptionTerms,
} from 'backstage-plugin-drift-common';
import { useState } from 'react';
import { driftApiRef } from '../../api/DriftApi';
import { USUAL_PAUSE_MS } from '../../model/exceptionEnd';
import { nameAll } from '../../model/sentence';
import { inEnvironment } from '../../model/text';
import { Notice } from '../common/Notice';
import { TermsDialog } from '../exceptions/TermsDialog';
import type { EndTask } from '../tasks/Task';
import { FieldValues } from './FieldValues';

interface RestoreDialogProps {
  draft: { changes: Change[]; status: EntityStatus };
  onClose: EndTask;
}

export function RestoreDialog({
  draft: { changes, status },
  onClose,
}: RestoreDialogProps) {
  const api = useApi(driftApiRef);
  const [{ id, target }] = changes;
  const [waiting, setWaiting] = useState(false);

  async function submit({ reason, expiresAt }: ExceptionTerms) {
    setWaiting(true);
    await api
      .restoreChange({ id, reason, expiresAt })
      .finally(() => setWaiting(false));
    onClose(`Restored ${nameAll(changes)}.`);
  }

  return (
    <TermsDialog
      draft={{ status }}
      subject={{ target }}
      needsNoApproval
      withoutTicket
      title="Restore the hotfix"
      intro={`Drift pauses self-heal${inEnvironment(target)} until the end that you choose, without waiting for approval, then writes what is shown under Live again. The approvers are told, and one of them reviews it. To keep the hotfix beyond the pause, put it in Git.`}
      reasonHint="What is the incident?"
      usualDurationMs={USUAL_PAUSE_MS}
      submitLabel="Break glass and restore"
      onSubmit={submit}
      onCancel={() => onClose()}
    >
      {waiting && (
        <Notice
          tone="info"
          urgent
          title="Waiting for the pause to take hold. This may take a minute, and goes on if you close this."
        />
      )}
      <FieldValues fields={changes} named />
    </TermsDialog>
  );
}
