import { useCallback, useEffect, useRef, useState } from 'react';
import { type Failure, toFailure } from '../api/failure';
import { type Poller, startPoller } from './poller';

const POLL_INTERVAL_MS = 10_000;

interface Query<Value> {
  load(signal: AbortSignal): Promise<Value>;
  /** Milliseconds until the value is expected to change by itself. */
  changesIn?(value: Value): number;
}

export interface QueryState<Value> {
  /** Beside a `failure`, this is the last answer, which may no longer hold. */
  loaded?: { value: Value; at: string };
  failure?: Failure;
}

/** Keeps the answer to a memoized query current. A new query starts empty. */
export function useLiveQuery<Value>(
  query: Query<Value>,
): QueryState<Value> & { refresh(): void } {
  const [state, setState] = useState<
    QueryState<Value> & { query: Query<Value> }
  >({ query });
  const poller = useRef<Poller>();

  useEffect(() => {
    let loaded: QueryState<Value>['loaded'];
    const started = startPoller({
      load: query.load,
      onValue(value) {
        loaded = { value, at: new Date().toISOString() };
        setState({ query, loaded });
      },
      onError(error) {
        const failure = toFailure(error);
        // Whoever has lost access should not keep seeing the data.
        if (failure.type !== 'other') loaded = undefined;
        setState({ query, loaded, failure });
      },
      nextDelay: value =>
        Math.min(
          POLL_INTERVAL_MS,
          (value && query.changesIn?.(value)) ?? Infinity,
        ),
    });
    poller.current = started;

    // Browsers slow down the timers of hidden tabs.
    const refreshIfVisible = () => !document.hidden && started.refresh();
    document.addEventListener('visibilitychange', refreshIfVisible);
    return () => {
      document.removeEventListener('visibilitychange', refreshIfVisible);
      started.stop();
    };
  }, [query]);

  const refresh = useCallback(() => poller.current?.refresh(), []);
  if (state.query !== query) return { refresh };
  return { loaded: state.loaded, failure: state.failure, refresh };
}
