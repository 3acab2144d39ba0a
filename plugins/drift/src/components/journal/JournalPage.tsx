import { useApi } from '@backstage/core-plugin-api';
import { DateTime } from 'luxon';
import { driftApiRef } from '../../api/DriftApi';
import type { ExportFormat, JournalFilter } from '../../api/inputs';
import { queryString } from '../../api/queryString';
import { useAction } from '../../hooks/useAction';
import { useIsAdmin } from '../../hooks/useApiQuery';
import { useUrlFields } from '../../hooks/useUrlFields';
import { useUrlState } from '../../hooks/useUrlState';
import { CHECKED_KINDS } from '../../isDriftAvailable';
import { download } from '../../model/download';
import { dayBound, ENTRY_TITLES, entryTitle } from '../../model/journal';
import { ActionButton } from '../common/ActionButton';
import { EntityField } from '../common/EntityField';
import { ChoicesField, Field } from '../common/fields';
import { Columns, Row, Stack, Together } from '../common/layout';
import { Notice } from '../common/Notice';
import { Panel } from '../common/Panel';
import { Message, Muted } from '../common/text';
import { Outcome } from '../tasks/Outcome';
import { TaskDialog } from '../tasks/TaskDialog';
import { useTask } from '../tasks/useTask';
import { JournalList } from './JournalList';

export function JournalPage() {
  const api = useApi(driftApiRef);
  const url = useUrlState();
  const isAdmin = useIsAdmin();
  const { task, start, end, outcome, outcomePanel } = useTask();
  const exporting = useAction();
  const filter: JournalFilter = {
    entityRef: url.one('entityRef'),
    findingId: url.one('findingId'),
    team: url.all('team'),
    person: url.all('person'),
    type: url.all('type'),
    from: dayBound(url.one('from'), 'startOf'),
    to: dayBound(url.one('to'), 'endOf'),
  };
  const isFiltered = queryString(filter) !== '';

  const exportButton = (format: ExportFormat) => (
    <ActionButton
      variant="outlined"
      aria-disabled={exporting.running}
      onClick={() =>
        exporting.run(async () =>
          download(
            await api.exportJournal({ ...filter, format }),
            `drift-journal-${DateTime.now().toISODate()}.${format}`,
          ),
        )
      }
    >
      Export {format.toUpperCase()}
    </ActionButton>
  );

  return (
    <Stack gap={3}>
      <Panel
        title="Filters"
        action={
          isFiltered && (
            <ActionButton
              onClick={() =>
                url.change(
                  Object.fromEntries(
                    Object.keys(filter).map(name => [name, []]),
                  ),
                )
              }
            >
              Clear filters
            </ActionButton>
          )
        }
      >
        <Filters />
      </Panel>
      <Panel
        ref={outcomePanel}
        title="Entries"
        action={
          <Together>
            {isAdmin && (
              <ActionButton
                onClick={() =>
                  start({ type: 'redact', entityRef: filter.entityRef })
                }
              >
                Redact a value
              </ActionButton>
            )}
            {exportButton('csv')}
            {exportButton('json')}
          </Together>
        }
      >
        <Outcome>
          {exporting.running ? 'Preparing the export…' : outcome}
        </Outcome>
        {exporting.error && (
          <Notice tone="danger" title="Could not export the journal" urgent>
            <Message>{exporting.error}</Message>
          </Notice>
        )}
        <JournalList
          filter={filter}
          scope="all"
          pageSize={25}
          undoing={{ onStart: start }}
          emptyText={isFiltered ? 'No entry matches the filters.' : undefined}
        />
      </Panel>
      <TaskDialog task={task} onClose={end} />
    </Stack>
  );
}

function Filters() {
  const url = useUrlState();
  const { list, date } = useUrlFields();
  return (
    <>
      <Columns minWidth="17rem" gap={2}>
        <EntityField
          label="Entity"
          kinds={CHECKED_KINDS}
          value={url.all('entityRef')}
          onChange={refs =>
            url.change({ entityRef: refs.at(-1), findingId: undefined })
          }
        />
        <EntityField label="Team" kinds={['group']} {...list('team')} />
        <EntityField label="Person" kinds={['user']} {...list('person')} />
        <ChoicesField
          label="Type"
          options={Object.keys(ENTRY_TITLES)}
          describe={entryTitle}
          {...list('type')}
        />
        <Field label="From" {...date('from')} />
        <Field label="To" {...date('to')} />
      </Columns>
      {url.one('findingId') && (
        <Row>
          <Muted>Only the entries on one field or object.</Muted>
          <ActionButton onClick={() => url.change({ findingId: undefined })}>
            Show all fields
          </ActionButton>
        </Row>
      )}
    </>
  );
}
