import {
  StatusAborted,
  StatusOK,
  StatusPending,
  StatusWarning,
} from '@backstage/core-components';
import {
  discoveryApiRef,
  fetchApiRef,
  useApi,
} from '@backstage/core-plugin-api';
import type { EntitySummary, Page } from 'backstage-plugin-drift-common';
import {
  type ReactNode,
  createContext,
  useContext,
  useEffect,
  useState,
} from 'react';

const POLL_MS = 3000;
const ICONS = {
  Synced: StatusOK,
  Excepted: StatusPending,
  OutOfSync: StatusWarning,
  Unknown: StatusAborted,
};

const Summaries = createContext<EntitySummary[]>([]);

export function SummariesProvider({ children }: { children: ReactNode }) {
  const discovery = useApi(discoveryApiRef);
  const { fetch } = useApi(fetchApiRef);
  const [summaries, setSummaries] = useState<EntitySummary[]>([]);

  useEffect(() => {
    const read = async () => {
      const response = await fetch(
        `${await discovery.getBaseUrl('drift')}/entities`,
      );
      return response.ok
        ? ((await response.json()) as Page<EntitySummary>).items
        : [];
    };
    // A failure empties the column, so that nothing old shows as current.
    const refresh = () => read().then(setSummaries, () => setSummaries([]));
    void refresh();
    const timer = setInterval(refresh, POLL_MS);
    return () => clearInterval(timer);
  }, [discovery, fetch]);

  return <Summaries.Provider value={summaries}>{children}</Summaries.Provider>;
}

export function DriftCell({ entityRef }: { entityRef: string }) {
  const summary = useContext(Summaries).find(
    item => item.entityRef === entityRef,
  );
  if (!summary) return null;
  const { sync, health = 'Healthy' } = summary;
  const Status = health === 'Degraded' ? StatusWarning : ICONS[sync];
  return (
    <Status>
      {health === 'Healthy' || health === 'Unknown'
        ? sync
        : `${sync}, ${health}`}
    </Status>
  );
}
