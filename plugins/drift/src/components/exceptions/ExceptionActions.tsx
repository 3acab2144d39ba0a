import type { DriftException } from 'backstage-plugin-drift-common';
import type { DecisionAction } from '../../api/inputs';
import { ActionButton } from '../common/ActionButton';
import { Row } from '../common/layout';
import { Muted } from '../common/text';
import type { StartTask } from '../tasks/Task';
import { actionLabel } from './DecisionDialog';

interface ExceptionActionsProps {
  exception: DriftException;
  /** The id of the text that names the exception. */
  describedBy: string;
  onStart: StartTask;
}

export function ExceptionActions({
  exception,
  describedBy,
  onStart,
}: ExceptionActionsProps) {
  const { allowedActions, decisionRefusal, mayReview, mayRenew } = exception;
  const actions: DecisionAction[] = [
    ...(mayReview ? ['review' as const] : []),
    // Whoever can reject a request has no need to withdraw it.
    ...allowedActions.filter(
      action => action !== 'withdraw' || !allowedActions.includes('reject'),
    ),
  ];
  return (
    <>
      {decisionRefusal && <Muted>{decisionRefusal}</Muted>}
      {(actions.length > 0 || mayRenew) && (
        <Row>
          {actions.map(action => (
            <ActionButton
              key={action}
              variant={
                action === 'approve' || action === 'review'
                  ? 'contained'
                  : 'outlined'
              }
              aria-describedby={describedBy}
              onClick={() => onStart({ type: 'decide', exception, action })}
            >
              {actionLabel(action)}
            </ActionButton>
          ))}
          {mayRenew && (
            <ActionButton
              variant="outlined"
              aria-describedby={describedBy}
              onClick={() => onStart({ type: 'renew', exception })}
            >
              Renew
            </ActionButton>
          )}
        </Row>
      )}
    </>
  );
}
