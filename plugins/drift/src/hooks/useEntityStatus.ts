import { type EntityStatus, isOpen } from 'backstage-plugin-drift-common';
import { POLL_INTERVAL_MS } from '../api/RequestCache';
import { useAnswer } from './useAnswer';
import { useDriftSignal } from './useDriftSignal';

/** Allows for a browser clock that is a little ahead of the backend's. */
const CLOCK_MARGIN_MS = 250;

function untilNextExpiry(
  status: EntityStatus | undefined,
  now: number,
): number {
  const delays = (status?.exceptions ?? [])
    .filter(isOpen)
    .map(({ expiresAt }) => Date.parse(expiresAt) + CLOCK_MARGIN_MS - now)
    .filter(delay => delay > 0);
  return Math.min(...delays);
}

export type EntityStatusState = ReturnType<typeof useEntityStatus>;

/** An entity's status, refetched on signals, on a timer and as exceptions end. `findings` limits those. */
export function useEntityStatus(entityRef: string, findings?: number) {
  useDriftSignal(entityRef);
  return useAnswer(
    'getEntityStatus',
    { entityRef, findings },
    {
      refetchInterval: ({ state: { data, dataUpdatedAt } }) =>
        Math.min(
          POLL_INTERVAL_MS,
          untilNextExpiry(data?.loaded?.value, dataUpdatedAt),
        ),
    },
  );
}
