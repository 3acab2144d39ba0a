import Typography from '@material-ui/core/Typography';
import type { ExceptionTerms } from 'backstage-plugin-drift-common';
import { DateTime } from 'luxon';
import { type ReactNode, useState } from 'react';
import type { InputOf } from '../../api/DriftApi';
import { useApiQuery } from '../../hooks/useApiQuery';
import {
  defaultEnd,
  describeDuration,
  parseEnd,
  toInputValue,
} from '../../model/exceptionEnd';
import { isWebUrl } from '../../model/text';
import { Field } from '../common/fields';
import { Columns } from '../common/layout';
import { Muted } from '../common/text';
import { Moment } from '../common/time';
import type { RequestDraft } from '../tasks/Task';
import { Shortening } from './ExceptionNotices';
import { FormDialog } from './FormDialog';
import { isTooLong, LongTextField } from './LongTextField';
import { RequestPreview } from './RequestPreview';

interface TermsDialogProps {
  draft: RequestDraft;
  /** What is asked for, once the form says enough. It decides the cap and the approvers. */
  subject?: Omit<InputOf<'previewException'>, 'entityRef'>;
  /** `draft.renews` was approved for something else, so its reason does not carry over. */
  isNew?: boolean;
  needsNoApproval?: boolean;
  withoutTicket?: boolean;
  title: string;
  intro: string;
  reasonHint: string;
  usualDurationMs?: number;
  submitLabel?: string;
  submitDisabled?: boolean;
  onSubmit: (terms: ExceptionTerms) => Promise<void>;
  onCancel: () => void;
  children: ReactNode;
}

/** What every kind of exception asks for: a reason, an end and perhaps a ticket. */
export function TermsDialog({
  draft: { status, renews },
  subject,
  isNew,
  needsNoApproval,
  withoutTicket,
  intro,
  reasonHint,
  usualDurationMs,
  submitLabel = 'Send request',
  submitDisabled,
  onSubmit,
  children,
  ...dialog
}: TermsDialogProps) {
  const now = Date.now();
  const [openedAt] = useState(now);
  const { entityRef } = status;
  const preview = useApiQuery(
    'previewException',
    { entityRef, ...subject },
    subject !== undefined,
  );
  const {
    maxDurationMs = (subject?.target && status.maxPauseDurationMs) ||
      status.maxExceptionDurationMs,
    cappedBy,
  } = preview.value ?? {};
  const [typedReason, setReason] = useState<string>();
  const reason = typedReason ?? (isNew ? '' : (renews?.reason ?? ''));
  const [ticket, setTicket] = useState(renews?.ticketUrl ?? '');
  // Until one is chosen, the end follows the cap.
  const [chosenEnd, setEnd] = useState<string>();
  const end =
    chosenEnd ??
    defaultEnd(openedAt, maxDurationMs, {
      usualDurationMs,
      after: isNew ? undefined : renews?.expiresAt,
    });
  const parsed = parseEnd(end, now, maxDurationMs);
  const [attempted, setAttempted] = useState(false);
  const ticketUrl = ticket.trim() || undefined;
  const isBadTicket = ticketUrl && !isWebUrl(ticketUrl);

  async function submit() {
    setAttempted(true);
    const { expiresAt } = parseEnd(end, Date.now(), maxDurationMs);
    if (!expiresAt || !reason.trim() || isTooLong(reason) || isBadTicket)
      return;
    await onSubmit({
      entityRef,
      reason: reason.trim(),
      expiresAt,
      ticketUrl,
      renews: renews?.id,
    });
  }

  return (
    <FormDialog
      {...dialog}
      submitLabel={submitLabel}
      submitDisabled={
        submitDisabled ||
        (subject?.handOver && preview.failure?.type === 'invalid')
      }
      onSubmit={submit}
    >
      <Typography variant="body2">{intro}</Typography>
      {renews && !isNew && (
        <Muted>
          A renewal needs a new approval. The exception{' '}
          {renews.state === 'approved' ? 'ends' : 'ended'}{' '}
          <Moment at={renews.expiresAt} />.
        </Muted>
      )}
      <LongTextField
        label="Reason"
        hint={`${reasonHint} It is kept in the journal.`}
        required
        problem={attempted && !reason.trim() ? 'Give a reason.' : undefined}
        value={reason}
        onChange={setReason}
      />
      <Columns minWidth="16rem" gap={2}>
        <Field
          type="datetime-local"
          label="Ends"
          InputLabelProps={{ shrink: true }}
          inputProps={{
            min: toInputValue(now),
            max: toInputValue(now + maxDurationMs),
            'aria-required': true,
          }}
          hint={`At most ${describeDuration(maxDurationMs)} from now${cappedBy ? `, by the policy ${cappedBy}` : ''}. Time zone: ${DateTime.local().zoneName}.`}
          problem={parsed.problem}
          value={end}
          onChange={setEnd}
        />
        {!withoutTicket && (
          <Field
            type="url"
            label="Ticket link"
            hint="Optional."
            problem={
              attempted && isBadTicket
                ? 'Enter an address that starts with https:// or http://.'
                : undefined
            }
            value={ticket}
            onChange={setTicket}
          />
        )}
      </Columns>
      {!isNew && <Shortening from={renews?.expiresAt} to={parsed.expiresAt} />}
      {children}
      {subject && !needsNoApproval && (
        <RequestPreview
          query={preview}
          isHandOver={Boolean(subject.handOver)}
        />
      )}
    </FormDialog>
  );
}
