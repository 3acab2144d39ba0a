import type { ScmIntegrationRegistry } from '@backstage/integration';
import type { DriftSource } from 'backstage-plugin-drift-node';
import { createPathSource } from './path/pathSource';

/** In tiers: a team's own `drift/` annotations win over the annotations of any other source. */
export function createSources(
  integrations: ScmIntegrationRegistry,
  added: DriftSource[],
): DriftSource[][] {
  const tiers: DriftSource[][] = [[createPathSource(integrations)], added];
  const types = tiers.flat().map(({ type }) => type);
  const taken = types.find((type, index) => types.indexOf(type) !== index);
  if (taken) throw new Error(`Two Drift sources have the type "${taken}"`);
  return tiers;
}
