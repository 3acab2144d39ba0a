import { type Application, IN_CLUSTER } from 'backstage-plugin-drift-engine';
import { TargetError } from 'backstage-plugin-drift-node';
import type { Home } from './homes';
import type { ArgoSettings } from './settings';

const plain = (url: string | undefined) =>
  url?.replace(/(?<!\/)\/+$/, '').replace(/:443$/, '');

/** The portal's cluster that the Application deploys to. */
export async function resolveDestination(
  app: Application,
  home: Home,
  { destinations }: ArgoSettings,
  clusterNames: string[],
): Promise<string> {
  const { server, name } = app.spec.destination;
  if (Boolean(server) === Boolean(name))
    throw new TargetError(
      "The Application's destination needs either a server or a name",
    );
  const isOwn = plain(server) === IN_CLUSTER.server || name === IN_CLUSTER.name;
  const own = isOwn ? await home.clusterOf(app) : undefined;
  if (own) return own;

  const wanted = isOwn ? IN_CLUSTER : { server: plain(server), name };
  const mapped = destinations.find(
    entry =>
      (!entry.from || entry.from === home.name) &&
      ((wanted.server && plain(entry.server) === wanted.server) ||
        (wanted.name && entry.name === wanted.name)),
  );
  // A configured cluster may be missing from the names; asking it gives the reason.
  const names = [...clusterNames, ...destinations.map(entry => entry.cluster)];
  const cluster =
    mapped?.cluster ??
    names.find(known => known === (isOwn ? home.name : name));
  if (!cluster)
    throw new TargetError(
      `The destination ${server || name} is none of the portal's clusters. An admin can map it in drift.argocd.destinations.`,
    );
  return cluster;
}
