import { useApiHolder } from '@backstage/core-plugin-api';
import { signalApiRef } from '@backstage/plugin-signals-react';
import { driftSignalChannel } from 'backstage-plugin-drift-common';
import { useEffect } from 'react';

/** The signals client gives its socket a second to open. */
const CONNECT_MS = 1_200;

/** Calls a memoized listener when the entity changes, if the app has signals. */
export function useDriftSignal(entityRef: string, onChange: () => void) {
  const signalApi = useApiHolder().get(signalApiRef);

  useEffect(() => {
    if (!signalApi) return undefined;
    const subscription = signalApi.subscribe(
      driftSignalChannel(entityRef),
      () => onChange(),
    );
    // A change made while the socket was opening is never announced.
    const catchUp = setTimeout(onChange, CONNECT_MS);
    return () => {
      clearTimeout(catchUp);
      subscription.unsubscribe();
    };
  }, [signalApi, entityRef, onChange]);
}
