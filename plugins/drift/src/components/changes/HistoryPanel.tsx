import { Link } from '@backstage/core-components';
import { queryString } from '../../api/queryString';
import { usePagedQuery } from '../../hooks/usePagedQuery';
import { usePagePath } from '../../hooks/usePaths';
import { Answer } from '../common/Answer';
import { Pager } from '../common/Pager';
import { Panel } from '../common/Panel';
import { Muted } from '../common/text';
import { ChangeTable } from './ChangeTable';

export function HistoryPanel({ entityRef }: { entityRef: string }) {
  const query = usePagedQuery('listChanges', { entityRef, limit: 10 });
  const pagePath = usePagePath();
  return (
    <Panel
      title="History"
      action={
        pagePath && (
          <Link to={`${pagePath}/changes${queryString({ entityRef })}`}>
            Filter and export
          </Link>
        )
      }
    >
      <Answer query={query} subject="the history">
        {({ items }) =>
          items.length > 0 ? (
            <ChangeTable label="Past changes" changes={items} />
          ) : (
            <Muted>No change outside Git is on record.</Muted>
          )
        }
      </Answer>
      <Pager pages={query.pages} labels={['Newer', 'Older']} />
    </Panel>
  );
}
