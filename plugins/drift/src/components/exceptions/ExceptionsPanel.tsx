import Typography from '@material-ui/core/Typography';
import { type EntityStatus, isOpen } from 'backstage-plugin-drift-common';
import { forwardRef } from 'react';
import { awaitsReview, clusterTargets } from '../../model/exceptions';
import { ActionButton } from '../common/ActionButton';
import { Disclosure } from '../common/Disclosure';
import { DividedList, Row } from '../common/layout';
import { Panel } from '../common/Panel';
import { ShowMore } from '../common/ShowMore';
import { Muted } from '../common/text';
import type { StartTask } from '../tasks/Task';
import { ExceptionItem } from './ExceptionItem';
import { PastExceptions } from './PastExceptions';

interface ExceptionsPanelProps {
  status: EntityStatus;
  /** The outcome of the user's last action, for screen readers. */
  announcement?: string;
  onStart: StartTask;
}

export const ExceptionsPanel = forwardRef<HTMLElement, ExceptionsPanelProps>(
  ({ status, announcement, onStart }, ref) => {
    const { exceptions } = status;
    const closed = exceptions.filter(exception => !isOpen(exception));
    const current = [
      ...exceptions.filter(({ state }) => state === 'pending'),
      ...exceptions.filter(({ state }) => state === 'approved'),
      ...closed.filter(one => awaitsReview(one) || one.leftoverRule),
    ];

    return (
      <Panel ref={ref} title="Exceptions">
        <Typography variant="srOnly" role="status">
          {announcement}
        </Typography>
        {!status.requestRefusal && clusterTargets(status).length > 0 && (
          <Row>
            <ActionButton
              variant="outlined"
              onClick={() => onStart({ type: 'pause', status })}
            >
              Pause self-heal
            </ActionButton>
            <ActionButton
              variant="outlined"
              onClick={() => onStart({ type: 'hand-over', status })}
            >
              Hand over a field
            </ActionButton>
          </Row>
        )}
        {current.length > 0 ? (
          <ShowMore items={current} step={10}>
            {shown => (
              <DividedList>
                {shown.map(exception => (
                  <ExceptionItem
                    key={exception.id}
                    exception={exception}
                    onStart={onStart}
                  />
                ))}
              </DividedList>
            )}
          </ShowMore>
        ) : (
          <Muted>
            None in force or awaiting approval. An exception accepts a live
            value for a limited time, once a second person approves.
          </Muted>
        )}
        {closed.length > 0 && (
          <Disclosure title="Past exceptions">
            <PastExceptions status={status} onStart={onStart} />
          </Disclosure>
        )}
      </Panel>
    );
  },
);
