import { stringifyEntityRef } from '@backstage/catalog-model';
import { useEntity } from '@backstage/plugin-catalog-react';
import { useEntityStatus } from '../hooks/useEntityStatus';
import { useIsNarrow } from '../hooks/useIsNarrow';
import { clusterTargets } from '../model/exceptions';
import { DriftTheme } from './common/DriftTheme';
import { SideAndMain, Stack } from './common/layout';
import { Panel } from './common/Panel';
import { ExceptionsPanel } from './exceptions/ExceptionsPanel';
import { ResponsibilitiesPanel } from './exceptions/ResponsibilitiesPanel';
import { FindingsPanel } from './findings/FindingsPanel';
import { RecurringPanel } from './findings/RecurringPanel';
import { JournalPanel } from './journal/JournalPanel';
import { EnvironmentsPanel } from './status/EnvironmentsPanel';
import { RefreshButton } from './status/RefreshButton';
import { displayedStatus, StatusView } from './status/StatusView';
import { Outcome } from './tasks/Outcome';
import { TaskDialog } from './tasks/TaskDialog';
import { useTask } from './tasks/useTask';

export function DriftContent() {
  const entityRef = stringifyEntityRef(useEntity().entity);
  return (
    <DriftTheme>
      {/* Filters, pages and drafts belong to one entity. */}
      <EntityDrift key={entityRef} entityRef={entityRef} />
    </DriftTheme>
  );
}

function EntityDrift({ entityRef }: { entityRef: string }) {
  const state = useEntityStatus(entityRef);
  const status = displayedStatus(state);
  const { task, start, end, outcome, wasWrite, outcomePanel } = useTask();

  // In one column it goes last, so that the findings come sooner.
  const isOneColumn = useIsNarrow('sm');
  const responsibilities = <ResponsibilitiesPanel entityRef={entityRef} />;

  const refreshButton = status && clusterTargets(status).length > 0 && (
    <RefreshButton status={status} onAsked={state.refresh} />
  );

  return (
    <>
      <SideAndMain>
        <Stack gap={3}>
          <Panel title="Status" action={refreshButton}>
            <StatusView state={state} />
          </Panel>
          {status && (
            <>
              <ExceptionsPanel
                ref={wasWrite ? undefined : outcomePanel}
                status={status}
                announcement={wasWrite ? undefined : outcome}
                onStart={start}
              />
              {!isOneColumn && responsibilities}
            </>
          )}
        </Stack>
        {status && (
          <Stack gap={3}>
            <EnvironmentsPanel status={status} />
            <FindingsPanel
              status={status}
              outcome={
                wasWrite && <Outcome ref={outcomePanel}>{outcome}</Outcome>
              }
              onStart={start}
            />
            <RecurringPanel status={status} onStart={start} />
            <JournalPanel status={status} onStart={start} />
            {isOneColumn && responsibilities}
          </Stack>
        )}
      </SideAndMain>
      {/* Apart from the status, so that no refetch can discard typed text. */}
      <TaskDialog
        task={task}
        currentFindings={status?.findings}
        onClose={end}
      />
    </>
  );
}
