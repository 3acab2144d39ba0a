import Box from '@material-ui/core/Box';
import Button from '@material-ui/core/Button';
import type { DriftException, Finding } from 'backstage-plugin-drift-common';
import { useId } from 'react';
import { isOpen } from '../../model/exceptions';
import { count, fieldLabel } from '../../model/text';
import { Disclosure } from '../common/Disclosure';
import { Row, Stack } from '../common/layout';
import { Code, Muted } from '../common/text';
import { DifferenceList } from '../findings/DifferenceList';
import { actionLabel, type Decision } from './DecisionDialog';
import { ExceptionBadge } from './ExceptionBadge';
import { ExceptionHistory } from './ExceptionHistory';
import { MovedOnNotice } from './MovedOnNotice';

interface ExceptionItemProps {
  exception: DriftException;
  currentFindings: Finding[];
  onDecide: (decision: Decision) => void;
}

export function ExceptionItem({
  exception,
  currentFindings,
  onDecide,
}: ExceptionItemProps) {
  const titleId = useId();
  const { findings, decisionRefusal } = exception;
  // Whoever can reject a request has no need to withdraw it.
  const allowedActions = exception.allowedActions.filter(
    action =>
      action !== 'revoke' || !exception.allowedActions.includes('reject'),
  );
  return (
    <li aria-labelledby={titleId}>
      <Stack>
        <div id={titleId}>
          <ExceptionBadge state={exception.state} />
          <Box marginTop={1}>
            {findings.length === 1 ? (
              <Code>{fieldLabel(findings[0])}</Code>
            ) : (
              count(findings.length, 'finding')
            )}
          </Box>
        </div>
        <ExceptionHistory exception={exception} />
        {isOpen(exception) && (
          <MovedOnNotice
            exception={exception}
            currentFindings={currentFindings}
          />
        )}
        <Disclosure title="Values at the time">
          <DifferenceList differences={findings} />
        </Disclosure>
        {decisionRefusal && <Muted>{decisionRefusal}</Muted>}
        {allowedActions.length > 0 && (
          <Row>
            {allowedActions.map(action => (
              <Button
                key={action}
                size="small"
                color="primary"
                variant={action === 'approve' ? 'contained' : 'outlined'}
                aria-describedby={titleId}
                onClick={() => onDecide({ exception, action })}
              >
                {actionLabel({ exception, action })}
              </Button>
            ))}
          </Row>
        )}
      </Stack>
    </li>
  );
}
