import Typography from '@material-ui/core/Typography';
import { type DriftException, isOpen } from 'backstage-plugin-drift-common';
import { count } from '../../model/text';
import { Notice } from '../common/Notice';
import { Message } from '../common/text';
import { Moment } from '../common/time';
import { EnforcementNotice } from '../writes/EnforcementNotice';
import { HandOverScope } from './ExceptionScope';

/** What a reader could miss in an exception's terms. */
export function ExceptionNotices({ exception }: { exception: DriftException }) {
  const { state, changedFindings, previous, expiresAt } = exception;
  const isPending = state === 'pending';
  // The old end no longer counts for a value that has changed.
  const isAllNew =
    Boolean(previous?.findings.length) &&
    previous?.findings.length === exception.findings.length;
  return (
    <>
      <EnforcementNotice exception={exception} />
      <Unapprovable reason={exception.unapprovable} />
      {isOpen(exception) && changedFindings && (
        <Notice
          tone="warning"
          title={`${count(changedFindings.length, 'live value')} changed since the request`}
        >
          <Message>
            {isPending
              ? 'It cannot be approved. The new value needs a request of its own.'
              : 'The exception does not cover the new value, which is drift again.'}
          </Message>
        </Notice>
      )}
      {isPending && previous && previous.findings.length > 0 && (
        <Notice
          tone="warning"
          title="The value has changed since the last approval"
        >
          <Message>{`The earlier reason: ${previous.reason}`}</Message>
        </Notice>
      )}
      {isPending && previous?.handOver && !exception.renews && (
        <Notice
          tone="warning"
          title="The rule has changed since the last approval"
        >
          <div>
            Before: <HandOverScope rule={previous.handOver} />
          </div>
        </Notice>
      )}
      {isPending && !isAllNew && (
        <Shortening from={previous?.expiresAt} to={expiresAt} />
      )}
    </>
  );
}

export function Unapprovable({ reason }: { reason?: string }) {
  return reason ? (
    <Notice tone="danger" title="This request can never get all its approvals">
      <Message>{reason}</Message>
    </Notice>
  ) : null;
}

export function Shortening({ from, to }: { from?: string; to?: string }) {
  return from && to && Date.parse(to) < Date.parse(from) ? (
    <Notice tone="warning" title="This shortens the exception">
      <Typography variant="body2">
        It would end <Moment at={to} />, not <Moment at={from} />.
      </Typography>
    </Notice>
  ) : null;
}
