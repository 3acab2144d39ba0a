import Typography from '@material-ui/core/Typography';
import type {
  DriftException,
  EntityStatus,
} from 'backstage-plugin-drift-common';
import { forwardRef } from 'react';
import { isOpen } from '../../model/exceptions';
import { Disclosure } from '../common/Disclosure';
import { DividedList } from '../common/layout';
import { Panel } from '../common/Panel';
import { ShowMore } from '../common/ShowMore';
import { Muted } from '../common/text';
import type { Decision } from './DecisionDialog';
import { ExceptionItem } from './ExceptionItem';

interface ExceptionsPanelProps {
  status: EntityStatus;
  /** The outcome of the user's last action, for screen readers. */
  announcement?: string;
  onDecide: (decision: Decision) => void;
}

export const ExceptionsPanel = forwardRef<HTMLElement, ExceptionsPanelProps>(
  ({ status, announcement, onDecide }, ref) => {
    const { exceptions, findings } = status;
    const open = [
      ...exceptions.filter(({ state }) => state === 'pending'),
      ...exceptions.filter(({ state }) => state === 'approved'),
    ];
    const closed = exceptions.filter(exception => !isOpen(exception));

    const list = (items: DriftException[]) => (
      <ShowMore items={items} step={10}>
        {shown => (
          <DividedList>
            {shown.map(exception => (
              <ExceptionItem
                key={exception.id}
                exception={exception}
                currentFindings={findings}
                onDecide={onDecide}
              />
            ))}
          </DividedList>
        )}
      </ShowMore>
    );

    return (
      <Panel ref={ref} title="Exceptions">
        <Typography variant="srOnly" role="status">
          {announcement}
        </Typography>
        {open.length > 0 ? (
          list(open)
        ) : (
          <Muted>
            None in force or awaiting approval. An exception accepts a live
            value for a limited time, once a second person approves.
          </Muted>
        )}
        {closed.length > 0 && (
          <Disclosure title={`Recently closed (${closed.length})`}>
            {list(closed)}
          </Disclosure>
        )}
      </Panel>
    );
  },
);
