import { Link } from '@backstage/core-components';
import type { EntityStatus } from 'backstage-plugin-drift-common';
import { queryString } from '../../api/queryString';
import { usePagePath } from '../../hooks/usePaths';
import { writeRefusal } from '../../model/writes';
import { Panel } from '../common/Panel';
import type { StartTask } from '../tasks/Task';
import { JournalList } from './JournalList';

interface JournalPanelProps {
  status: EntityStatus;
  onStart: StartTask;
}

export function JournalPanel({ status, onStart }: JournalPanelProps) {
  const { entityRef, undoRefusal } = status;
  const refusal = writeRefusal(
    status,
    undoRefusal ? { message: undoRefusal } : undefined,
  );
  const pagePath = usePagePath();
  return (
    <Panel
      title="Journal"
      action={
        pagePath && (
          <Link to={`${pagePath}/journal${queryString({ entityRef })}`}>
            Filter and export
          </Link>
        )
      }
    >
      <JournalList
        filter={{ entityRef }}
        scope="entity"
        undoing={{ refusal, onStart }}
      />
    </Panel>
  );
}
