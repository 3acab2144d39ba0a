import Typography from '@material-ui/core/Typography';
import { type DriftException, isOpen } from 'backstage-plugin-drift-common';
import { CatalogLink } from '../common/CatalogLink';
import { Stack } from '../common/layout';
import { Quote } from '../common/text';
import { Ago, Moment } from '../common/time';
import { WebLink } from '../common/WebLink';
import { Requirement } from './Requirement';

/** Who asked for an exception and why, what became of it, and its end. */
export function ExceptionHistory({ exception }: { exception: DriftException }) {
  const {
    state,
    decidedBy,
    revokedBy,
    closedAt,
    review,
    approvals = [],
  } = exception;
  // Breaking glass is nobody's approval, and the last approval is the decision.
  const isDecisionListed =
    state !== 'rejected' &&
    (exception.breakGlass || approvals.some(({ by }) => by === decidedBy));
  return (
    <Stack gap={0.5}>
      <Step
        verb="Requested"
        by={exception.requestedBy}
        at={exception.requestedAt}
        text={exception.reason}
      />
      <Ticket url={exception.ticketUrl} />
      {approvals.map(({ by, at, comment }) => (
        <Step key={by} verb="Approved" by={by} at={at} text={comment} />
      ))}
      {decidedBy && !isDecisionListed && (
        <Step
          verb={state === 'rejected' ? 'Rejected' : 'Approved'}
          by={decidedBy}
          at={exception.decidedAt}
          text={exception.decisionComment}
        />
      )}
      {review && (
        <Step
          verb="Reviewed"
          by={review.by}
          at={review.at}
          text={review.comment}
        />
      )}
      {revokedBy && (
        <Step
          verb={state === 'withdrawn' ? 'Withdrawn' : 'Revoked'}
          by={revokedBy}
          at={closedAt}
          text={exception.revokeComment}
        />
      )}
      {exception.renewedBy && (
        <Step verb="Replaced by a later approval" at={closedAt} />
      )}
      {state === 'resolved' && !exception.renewedBy && (
        <Step verb="No longer needed" at={closedAt} />
      )}
      {state === 'lapsed' && (
        <Step verb="Lapsed without a decision" at={closedAt} />
      )}
      {(isOpen(exception) || (state === 'expired' && !exception.renewedBy)) && (
        <Typography variant="body2">
          {state === 'expired' ? 'Ended' : 'Ends'}{' '}
          <Moment at={exception.expiresAt} />
        </Typography>
      )}
      {state === 'pending' &&
        exception.requirements?.map(requirement => (
          <Requirement key={requirement.policy} requirement={requirement} />
        ))}
    </Stack>
  );
}

export function Ticket({ url }: { url?: string }) {
  return url ? (
    <Typography variant="body2">
      Ticket: <WebLink url={url}>{url.replace(/^https:\/\//, '')}</WebLink>
    </Typography>
  ) : null;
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
