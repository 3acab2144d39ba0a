import Typography from '@material-ui/core/Typography';
import type { DriftException } from 'backstage-plugin-drift-common';
import { isOpen } from '../../model/exceptions';
import { CatalogLink } from '../common/CatalogLink';
import { Stack } from '../common/layout';
import { Quote } from '../common/text';
import { Ago, Moment } from '../common/time';

/** Who asked for an exception and why, what became of it, and its end. */
export function ExceptionHistory({ exception }: { exception: DriftException }) {
  const { state, decidedBy, revokedBy, closedAt } = exception;
  return (
    <Stack gap={0.5}>
      <Step
        verb="Requested"
        by={exception.requestedBy}
        at={exception.requestedAt}
        text={exception.reason}
      />
      {decidedBy && (
        <Step
          verb={state === 'rejected' ? 'Rejected' : 'Approved'}
          by={decidedBy}
          at={exception.decidedAt}
          text={exception.decisionComment}
        />
      )}
      {revokedBy && (
        <Step
          verb="Revoked"
          by={revokedBy}
          at={closedAt}
          text={exception.revokeComment}
        />
      )}
      {state === 'resolved' && (
        <Step verb="Git and the cluster agreed again" at={closedAt} />
      )}
      {(isOpen(exception) || state === 'expired') && (
        <Typography variant="body2">
          {state === 'expired' ? 'Ended' : 'Ends'}{' '}
          <Moment at={exception.expiresAt} />
        </Typography>
      )}
    </Stack>
  );
}

function Step({
  verb,
  by,
  at,
  text,
}: {
  verb: string;
  by?: string;
  at?: string;
  text?: string;
}) {
  return (
    <>
      <Typography variant="body2">
        {verb}{' '}
        {by && (
          <>
            by <CatalogLink entityRef={by} />
          </>
        )}{' '}
        {at && <Ago at={at} />}
      </Typography>
      <Quote>{text}</Quote>
    </>
  );
}
