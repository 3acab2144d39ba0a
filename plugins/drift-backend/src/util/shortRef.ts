import { parseEntityRef } from '@backstage/catalog-model';

/** An entity's name as people say it. */
export function shortRef(entityRef: string): string {
  const { namespace, name } = parseEntityRef(entityRef);
  return namespace === 'default' ? name : `${namespace}/${name}`;
}
