import { useRouteRef } from '@backstage/core-plugin-api';
import { entityContentRouteRef } from '../routes';

/** The path of the Drift tab, or nothing in an app that only shows the card. */
export function useTabPath(): string | undefined {
  try {
    return useRouteRef(entityContentRouteRef)();
  } catch {
    // Throwing is the only way in which this hook reports an unmounted route.
    return undefined;
  }
}
