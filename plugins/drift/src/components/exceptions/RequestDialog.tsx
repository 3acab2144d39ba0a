import { useApi } from '@backstage/core-plugin-api';
import TextField from '@material-ui/core/TextField';
import Typography from '@material-ui/core/Typography';
import type { Finding } from 'backstage-plugin-drift-common';
import { DateTime } from 'luxon';
import { useId, useState } from 'react';
import { driftApiRef } from '../../api/DriftApi';
import {
  defaultEnd,
  describeDuration,
  parseEnd,
  toInputValue,
} from '../../model/exceptionEnd';
import { compareWithCurrent } from '../../model/findings';
import { count } from '../../model/text';
import { Notice } from '../common/Notice';
import { DifferenceList } from '../findings/DifferenceList';
import { FormDialog } from './FormDialog';
import { isTooLong, LongTextField } from './LongTextField';

export interface RequestDraft {
  entityRef: string;
  /** As they were when the dialog opened. */
  findings: Finding[];
  maxDurationMs: number;
}

interface RequestDialogProps {
  draft: RequestDraft;
  currentFindings?: Finding[];
  onClose: (outcome?: string) => void;
}

export function RequestDialog({
  draft,
  currentFindings = draft.findings,
  onClose,
}: RequestDialogProps) {
  const { entityRef, maxDurationMs } = draft;
  const api = useApi(driftApiRef);
  const endId = useId();
  const [reason, setReason] = useState('');
  const [end, setEnd] = useState(() => defaultEnd(Date.now(), maxDurationMs));
  const [attempted, setAttempted] = useState(false);

  // The backend pins the values that are live on arrival, so those are shown.
  const { remaining, goneCount, changedCount } = compareWithCurrent(
    draft.findings,
    currentFindings,
  );
  const now = Date.now();
  const endProblem = parseEnd(end, now, maxDurationMs).problem;

  async function submit() {
    setAttempted(true);
    const { expiresAt } = parseEnd(end, Date.now(), maxDurationMs);
    if (!expiresAt || !reason.trim() || isTooLong(reason)) return;
    await api.requestException({
      entityRef,
      findingIds: remaining.map(({ id }) => id),
      reason: reason.trim(),
      expiresAt,
    });
    onClose('The exception was requested.');
  }

  return (
    <FormDialog
      title="Request an exception"
      submitLabel="Send request"
      submitDisabled={remaining.length === 0}
      onSubmit={submit}
      onCancel={() => onClose()}
    >
      <Typography variant="body2">
        Once someone else approves, the live values below are accepted until the
        end that you choose. If a value changes again, it is drift again.
      </Typography>
      <LongTextField
        label="Reason"
        hint="Why must this differ from Git? It is kept in the journal."
        required
        problem={attempted && !reason.trim() ? 'Give a reason.' : undefined}
        value={reason}
        onChange={setReason}
      />
      <TextField
        id={endId}
        type="datetime-local"
        variant="outlined"
        label="Ends"
        InputLabelProps={{ shrink: true }}
        inputProps={{
          min: toInputValue(now),
          max: toInputValue(now + maxDurationMs),
          'aria-required': true,
        }}
        error={Boolean(endProblem)}
        helperText={
          endProblem ??
          `At most ${describeDuration(maxDurationMs)} from now. Time zone: ${DateTime.local().zoneName}.`
        }
        FormHelperTextProps={{ 'aria-live': 'polite' }}
        value={end}
        onChange={event => setEnd(event.target.value)}
      />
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
      <DifferenceList differences={remaining} />
    </FormDialog>
  );
}
