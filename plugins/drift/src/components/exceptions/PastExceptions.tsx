import type {
  EntityStatus,
  ExceptionState,
} from 'backstage-plugin-drift-common';
import { usePagedQuery } from '../../hooks/usePagedQuery';
import { Answer } from '../common/Answer';
import { DividedList } from '../common/layout';
import { Pager } from '../common/Pager';
import type { StartTask } from '../tasks/Task';
import { ExceptionItem } from './ExceptionItem';

const CLOSED: ExceptionState[] = [
  'rejected',
  'withdrawn',
  'lapsed',
  'revoked',
  'expired',
  'resolved',
];

/** All closed exceptions. The status holds only the latest. */
export function PastExceptions({
  status,
  onStart,
}: {
  status: EntityStatus;
  onStart: StartTask;
}) {
  const { entityRef } = status;
  const query = usePagedQuery('listExceptions', {
    entityRef,
    state: CLOSED,
    limit: 10,
  });
  return (
    <>
      <Pager pages={query.pages} labels={['Newer', 'Older']} />
      <Answer query={query} subject="the past exceptions">
        {({ items }) => (
          <DividedList>
            {items.map(exception => (
              <ExceptionItem
                key={exception.id}
                exception={exception}
                onStart={onStart}
              />
            ))}
          </DividedList>
        )}
      </Answer>
    </>
  );
}
