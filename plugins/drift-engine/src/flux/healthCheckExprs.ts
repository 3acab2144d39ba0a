import type { HealthScript } from '../healthScripts/HealthScript';
import { getList, getString } from '../model/json';
import { type Manifest, groupKindOf } from '../model/manifest';
import { titleOf } from './FluxCluster';

/** An entry is for all versions of its kind, and without a kind, for its whole group. */
export function readHealthCheckExprs(object: Manifest): HealthScript[] {
  return getList(object, 'spec', 'healthCheckExprs').map(entry => ({
    kinds: groupKindOf({
      apiVersion: getString(entry, 'apiVersion') ?? '',
      kind: getString(entry, 'kind') || '*',
    }),
    origin: `healthCheckExprs of ${titleOf(object)}`,
    cel: {
      current: getString(entry, 'current') ?? '',
      failed: getString(entry, 'failed'),
      inProgress: getString(entry, 'inProgress'),
    },
  }));
}
