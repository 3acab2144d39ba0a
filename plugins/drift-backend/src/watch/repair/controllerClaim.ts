import { type Manifest, claimsOn } from 'backstage-plugin-drift-engine';

/** The first hold of Argo CD or Flux on any of the objects. */
export function controllerClaimOn(objects: Manifest[]) {
  return objects
    .flatMap(live => claimsOn(live))
    .find(({ tool }) => tool === 'Argo CD' || tool === 'Flux');
}
