import { fluxEntity } from './__testUtils__/flux';
import { findFluxTargets } from './findFluxTargets';

it('finds nothing, and no problem, in a cluster without Flux', async () => {
  const reader = { clusterNames: ['main'], listObjects: async () => undefined };
  expect(await findFluxTargets(fluxEntity('web'), reader)).toEqual({
    targets: [],
    problems: [],
  });
});
