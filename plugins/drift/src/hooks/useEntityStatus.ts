import { useApi } from '@backstage/core-plugin-api';
import type { EntityStatus } from 'backstage-plugin-drift-common';
import { useMemo } from 'react';
import { driftApiRef } from '../api/DriftApi';
import { isOpen } from '../model/exceptions';
import { useDriftSignal } from './useDriftSignal';
import { useLiveQuery } from './useLiveQuery';

/** Allows for a browser clock that is a little ahead of the backend's. */
const CLOCK_MARGIN_MS = 250;

function untilNextExpiry(status: EntityStatus): number {
  const delays = status.exceptions
    .filter(isOpen)
    .map(
      ({ expiresAt }) => Date.parse(expiresAt) + CLOCK_MARGIN_MS - Date.now(),
    )
    .filter(delay => delay > 0);
  return Math.min(...delays);
}

export type EntityStatusState = ReturnType<typeof useEntityStatus>;

/** An entity's status, refetched on signals, on a timer and as exceptions end. */
export function useEntityStatus(entityRef: string) {
  const api = useApi(driftApiRef);
  const query = useMemo(
    () => ({
      load: (signal: AbortSignal) => api.getEntityStatus(entityRef, signal),
      changesIn: untilNextExpiry,
    }),
    [api, entityRef],
  );
  const state = useLiveQuery(query);
  useDriftSignal(entityRef, state.refresh);
  return state;
}
