import { KubeConfig } from '@kubernetes/client-node';
import { ClusterClient } from 'backstage-plugin-drift-engine';
import { readBytes } from '../readBytes';
import { type Fields, isRecord } from '../readYamlFile';
import { runExecPlugin } from './execPlugin';
import { type MergedKubeconfig, mergeKubeconfigs } from './merge';

export interface ConnectionFlags {
  kubeconfig?: string;
  context?: string;
  namespace?: string;
}

function chooseContext(config: MergedKubeconfig, flag: string | undefined) {
  const name = flag ?? config.currentContext;
  const context = config.context.get(name ?? '');
  if (name && context) return { name, context };
  const fault = name ? `no context "${name}"` : 'no current context';
  const known = [...config.context.keys()].join(', ');
  throw new Error(
    `The kubeconfig has ${fault}${known && `. Pass --context with one of: ${known}`}`,
  );
}

function withCredentials(
  { exec, tokenFile, ...user }: Fields,
  cluster: Fields,
): Fields {
  if (tokenFile)
    return { ...user, token: readBytes(String(tokenFile)).toString().trim() };
  return isRecord(exec) && !user.token
    ? { ...user, ...runExecPlugin(exec, cluster) }
    : user;
}

/** The cluster and the namespace that kubectl would use with the same flags. */
export function connect(flags: ConnectionFlags): {
  client: ClusterClient;
  namespace: string;
} {
  const config = mergeKubeconfigs(flags.kubeconfig);
  const { name, context } = chooseContext(config, flags.context);
  const cluster = config.cluster.get(String(context.cluster));
  if (!cluster?.server)
    throw new Error(`Context "${name}" names no cluster with a server`);
  const user = context.user ? config.user.get(String(context.user)) : {};
  if (!user)
    throw new Error(`The kubeconfig has no user "${String(context.user)}"`);

  // The library takes `http:`, as `kubectl proxy` serves it, only with this flag.
  const plain = String(cluster.server).startsWith('http:') && {
    'insecure-skip-tls-verify': true,
  };
  const kubeConfig = new KubeConfig();
  kubeConfig.loadFromString(
    JSON.stringify({
      clusters: [{ name, cluster: { ...cluster, ...plain } }],
      // Like kubectl, send no credentials in the clear.
      users: [{ name, user: plain ? {} : withCredentials(user, cluster) }],
      contexts: [{ name, context: { cluster: name, user: name } }],
      'current-context': name,
    }),
  );
  return {
    client: new ClusterClient(name, () => kubeConfig),
    namespace: flags.namespace ?? String(context.namespace || 'default'),
  };
}
