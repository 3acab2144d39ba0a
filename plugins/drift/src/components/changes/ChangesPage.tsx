import { useApi } from '@backstage/core-plugin-api';
import Button from '@material-ui/core/Button';
import { DateTime } from 'luxon';
import { Link } from 'react-router-dom';
import { driftApiRef } from '../../api/DriftApi';
import type { ExportFormat } from '../../api/inputs';
import { queryString } from '../../api/queryString';
import { useAction } from '../../hooks/useAction';
import { usePagedQuery } from '../../hooks/usePagedQuery';
import { usePagePath } from '../../hooks/usePaths';
import { download } from '../../model/download';
import { ActionButton } from '../common/ActionButton';
import { Answer } from '../common/Answer';
import { Stack, Together } from '../common/layout';
import { Notice } from '../common/Notice';
import { Pager } from '../common/Pager';
import { Panel } from '../common/Panel';
import { Message, Muted } from '../common/text';
import { Outcome } from '../tasks/Outcome';
import { ChangeFilters, useChangeFilter } from './ChangeFilters';
import { ChangeTable } from './ChangeTable';

/** For the auditor: every change that was open at any time in a period. */
export function ChangesPage() {
  const api = useApi(driftApiRef);
  const pagePath = usePagePath() ?? '';
  const { filter, written, isFiltered } = useChangeFilter();
  const query = usePagedQuery('listChanges', { ...filter, limit: 25 }, 'page');
  const exporting = useAction();

  async function save(format: ExportFormat) {
    download(
      await api.exportChanges({ ...filter, format }),
      `drift-changes-${DateTime.now().toISODate()}.${format}`,
    );
  }

  const actions = (
    <Together>
      {(['csv', 'json'] as const).map(format => (
        <ActionButton
          key={format}
          variant="outlined"
          aria-disabled={exporting.running}
          onClick={() => exporting.run(() => save(format))}
        >
          Export {format.toUpperCase()}
        </ActionButton>
      ))}
      <Button
        component={Link}
        to={`${pagePath}/changes/report${queryString(written)}`}
        size="small"
        color="primary"
        variant="outlined"
      >
        Report
      </Button>
    </Together>
  );

  return (
    <Stack gap={3}>
      <ChangeFilters />
      <Panel title="Changes outside Git" action={actions}>
        <Outcome>
          {exporting.running ? 'Preparing the export…' : undefined}
        </Outcome>
        {exporting.error && (
          <Notice tone="danger" title="Could not export the changes" urgent>
            <Message>{exporting.error}</Message>
          </Notice>
        )}
        <Pager pages={query.pages} labels={['Newer', 'Older']} />
        <Answer query={query} subject="the changes">
          {({ items }) =>
            items.length > 0 ? (
              <ChangeTable label="Changes" changes={items} withService />
            ) : (
              <Muted>
                {isFiltered
                  ? 'No change matches the filters.'
                  : 'No change is on record.'}
              </Muted>
            )
          }
        </Answer>
      </Panel>
    </Stack>
  );
}
