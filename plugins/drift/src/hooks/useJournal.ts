import { useApi } from '@backstage/core-plugin-api';
import { useEffect, useMemo, useRef, useState } from 'react';
import { driftApiRef } from '../api/DriftApi';
import { useLiveQuery } from './useLiveQuery';

const PAGE_SIZE = 10;

/** One page of an entity's journal, refetched when `version` changes. */
export function useJournal(entityRef: string, version: string) {
  const api = useApi(driftApiRef);
  // Cursors only lead to older entries, so the way back is remembered.
  const [trail, setTrail] = useState<string[]>([]);
  const cursor = trail.at(-1);
  const query = useMemo(
    () => ({
      load: (signal: AbortSignal) =>
        api.getJournal({ entityRef, cursor, limit: PAGE_SIZE }, signal),
    }),
    [api, entityRef, cursor],
  );
  const { loaded, failure, refresh } = useLiveQuery(query);

  const seenVersion = useRef(version);
  useEffect(() => {
    if (seenVersion.current !== version) refresh();
    seenVersion.current = version;
  }, [version, refresh]);

  const nextCursor = loaded?.value.nextCursor;
  return {
    entries: loaded?.value.items,
    failure,
    refresh,
    pageNumber: trail.length + 1,
    showOlder: nextCursor ? () => setTrail([...trail, nextCursor]) : undefined,
    showNewer: cursor ? () => setTrail(trail.slice(0, -1)) : undefined,
  };
}
