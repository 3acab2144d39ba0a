import { useApi } from '@backstage/core-plugin-api';
import Typography from '@material-ui/core/Typography';
import type { Change, EntityStatus } from 'backstage-plugin-drift-common';
import { DateTime } from 'luxon';
import { useState } from 'react';
import { driftApiRef } from '../../api/DriftApi';
import {
  defaultEnd,
  describeDuration,
  parseEnd,
} from '../../model/exceptionEnd';
import { nameAll } from '../../model/sentence';
import { inEnvironment } from '../../model/text';
import { Field } from '../common/fields';
import { Notice } from '../common/Notice';
import { FormDialog } from '../exceptions/FormDialog';
import { isTooLong, LongTextField } from '../exceptions/LongTextField';
import type { EndTask } from '../tasks/Task';
import { FieldValues } from './FieldValues';

const USUAL_PAUSE = { usualDurationMs: 4 * 3_600_000 };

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
  const longest = status.maxPauseDurationMs ?? status.maxExceptionDurationMs;
  const [reason, setReason] = useState('');
  const [end, setEnd] = useState(() =>
    defaultEnd(Date.now(), longest, USUAL_PAUSE),
  );
  const [attempted, setAttempted] = useState(false);
  const [waiting, setWaiting] = useState(false);

  async function submit() {
    setAttempted(true);
    const { expiresAt } = parseEnd(end, Date.now(), longest);
    if (!expiresAt || !reason.trim() || isTooLong(reason)) return;
    setWaiting(true);
    await api
      .restoreChange({ id, reason: reason.trim(), expiresAt })
      .finally(() => setWaiting(false));
    onClose(`Restored ${nameAll(changes)}.`);
  }

  return (
    <FormDialog
      title="Restore the hotfix"
      submitLabel="Break glass and restore"
      onSubmit={submit}
      onCancel={() => onClose()}
    >
      <Typography variant="body2">
        Drift pauses self-heal{inEnvironment(target)} without waiting for
        approval, then writes what is shown under Live again. The approvers are
        told, and one of them reviews it. To keep the hotfix beyond the pause,
        put it in Git.
      </Typography>
      <LongTextField
        label="Reason"
        hint="What is the incident? It is kept in the journal."
        required
        problem={attempted && !reason.trim() ? 'Give a reason.' : undefined}
        value={reason}
        onChange={setReason}
      />
      <Field
        type="datetime-local"
        label="Pause ends"
        InputLabelProps={{ shrink: true }}
        inputProps={{ 'aria-required': true }}
        hint={`At most ${describeDuration(longest)} from now. Time zone: ${DateTime.local().zoneName}.`}
        problem={parseEnd(end, Date.now(), longest).problem}
        value={end}
        onChange={setEnd}
      />
      {waiting && (
        <Notice
          tone="info"
          urgent
          title="Waiting for the pause to take hold. This may take a minute, and goes on if you close this."
        />
      )}
      <FieldValues fields={changes} named />
    </FormDialog>
  );
}
