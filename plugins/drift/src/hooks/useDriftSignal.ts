import { useApiHolder } from '@backstage/core-plugin-api';
import { signalApiRef } from '@backstage/plugin-signals-react';
import { driftSignalChannel } from 'backstage-plugin-drift-common';
import { useEffect } from 'react';
import { useRequestCache } from './useAnswer';

/** The signals client gives its socket a second to open, and tries again five seconds later. */
const CATCH_UP_MS = [1_200, 7_200];

/** Refreshes what is shown of an entity when it changes, if the app has signals. */
export function useDriftSignal(entityRef: string) {
  const cache = useRequestCache();
  const signalApi = useApiHolder().get(signalApiRef);

  useEffect(() => {
    if (!signalApi) return undefined;
    const onChange = () => void cache.refreshEntity(entityRef);
    // A change made before the socket is open is never announced, and only a signal proves that it is.
    const catchUps = CATCH_UP_MS.map(delay => setTimeout(onChange, delay));
    const stopCatchingUp = () => catchUps.forEach(clearTimeout);
    const subscription = signalApi.subscribe(
      driftSignalChannel(entityRef),
      () => {
        stopCatchingUp();
        onChange();
      },
    );
    return () => {
      stopCatchingUp();
      subscription.unsubscribe();
    };
  }, [signalApi, entityRef, cache]);
}
