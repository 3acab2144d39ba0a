import type { AuthService } from '@backstage/backend-plugin-api';
import { stringifyEntityRef } from '@backstage/catalog-model';
import type { CatalogService } from '@backstage/plugin-catalog-node';

/** The one catalog user with that email address, or else with that name in the default namespace. */
export async function findCatalogUser(
  { auth, catalog }: { auth: AuthService; catalog: CatalogService },
  username: string,
  prefix: string,
): Promise<string | undefined> {
  if (username.startsWith('system:') || !username.startsWith(prefix))
    return undefined;
  const name = username.slice(prefix.length);
  if (!name) return undefined;
  // A comma would add a term to the catalog's filter.
  if (name.includes(',')) return undefined;
  const filter: Record<string, string> = name.includes('@')
    ? { 'spec.profile.email': name }
    : { 'metadata.namespace': 'default', 'metadata.name': name };
  const { items } = await catalog.getEntities(
    {
      filter: { kind: 'User', ...filter },
      fields: ['kind', 'metadata.namespace', 'metadata.name'],
      limit: 2,
    },
    { credentials: await auth.getOwnServiceCredentials() },
  );
  return items.length === 1 ? stringifyEntityRef(items[0]) : undefined;
}
