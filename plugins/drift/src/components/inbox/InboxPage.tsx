import Divider from '@material-ui/core/Divider';
import type { InboxView } from 'backstage-plugin-drift-common';
import { useApiQuery, useIsAdmin } from '../../hooks/useApiQuery';
import { usePagedQuery } from '../../hooks/usePagedQuery';
import { useUrlState } from '../../hooks/useUrlState';
import { ClaimsPanel } from '../claims/ClaimsPanel';
import { Answer } from '../common/Answer';
import { DividedList, Row, Stack } from '../common/layout';
import { Pager } from '../common/Pager';
import { Panel } from '../common/Panel';
import { Muted } from '../common/text';
import { Toggle } from '../common/Toggle';
import { Outcome } from '../tasks/Outcome';
import type { StartTask } from '../tasks/Task';
import { TaskDialog } from '../tasks/TaskDialog';
import { useTask } from '../tasks/useTask';
import { InboxItem } from './InboxItem';

const VIEWS: Array<{ name: InboxView; label: string; emptyText: string }> = [
  {
    name: 'waiting',
    label: 'Waiting for me',
    emptyText: 'No request awaits your decision.',
  },
  {
    name: 'mine',
    label: 'Mine',
    emptyText:
      'You have requested no exception. Do that on a service’s Drift tab.',
  },
  {
    name: 'ending',
    label: 'Ending soon',
    emptyText: 'Nothing that you could renew or approve ends within a week.',
  },
  {
    name: 'review',
    label: 'To review',
    emptyText: 'No break-glass pause or hand-over awaits your review.',
  },
];

export function InboxPage() {
  const isAdmin = useIsAdmin();
  return (
    <Stack gap={2}>
      <ExceptionsInbox />
      {isAdmin && <ClaimsPanel />}
    </Stack>
  );
}

function ExceptionsInbox() {
  const url = useUrlState();
  const { task, start, end, outcome, outcomePanel } = useTask();
  const counts = useApiQuery('countExceptions', {});
  const id = url.one('exception');
  const view = VIEWS.find(({ name }) => name === url.one('view')) ?? VIEWS[0];

  return (
    <Panel ref={outcomePanel} title="Exceptions">
      <Row>
        {VIEWS.map(({ name, label }) => (
          <Toggle
            key={name}
            pressed={!id && name === view.name}
            onClick={() => url.change({ view: name, exception: undefined })}
          >
            {label}
            {counts.value && !counts.failure && ` (${counts.value[name]})`}
          </Toggle>
        ))}
      </Row>
      <Divider />
      <Outcome>{outcome}</Outcome>
      {id ? (
        <OneException key={id} id={id} onStart={start} />
      ) : (
        <ViewList key={view.name} view={view} onStart={start} />
      )}
      <TaskDialog task={task} onClose={end} />
    </Panel>
  );
}

interface ListProps {
  onStart: StartTask;
}

function OneException({ id, onStart }: ListProps & { id: string }) {
  const query = useApiQuery('getException', { id });
  return (
    <Answer query={query} subject="this exception">
      {exception => (
        <DividedList>
          <InboxItem exception={exception} onStart={onStart} />
        </DividedList>
      )}
    </Answer>
  );
}

function ViewList({
  view,
  onStart,
}: ListProps & { view: (typeof VIEWS)[number] }) {
  const query = usePagedQuery(
    'listExceptions',
    { view: view.name, limit: 10 },
    'page',
  );
  return (
    <>
      <Pager pages={query.pages} />
      <Answer query={query} subject="the exceptions">
        {({ items }) =>
          items.length === 0 ? (
            <Muted>
              {query.pages.showPrevious
                ? 'Nothing is left on this page.'
                : view.emptyText}
            </Muted>
          ) : (
            <DividedList>
              {items.map(exception => (
                <InboxItem
                  key={exception.id}
                  exception={exception}
                  onStart={onStart}
                />
              ))}
            </DividedList>
          )
        }
      </Answer>
    </>
  );
}
