import type { ClusterDetails } from '@backstage/plugin-kubernetes-node';
import {
  type Capabilities,
  type ObjectReader,
  ClusterClient,
  Discovery,
  messageOf,
  readCapabilities,
  Watches,
} from 'backstage-plugin-drift-engine';
import { type ClusterReader, TargetError } from 'backstage-plugin-drift-node';
import { isDeepStrictEqual } from 'node:util';
import { endsWithin } from '../../util/pacing';
import type { KubeConfigSource } from './kubeConfigs';
import { type CredentialServices, portalKubeConfig } from './portalCredentials';
import { readClusters } from './readClusters';

const LONGEST_WAIT_FOR_LIST_MS = 10_000;

export interface Cluster {
  client: ClusterClient;
  discovery: Discovery;
  watches: Watches;
  capabilities(): Promise<Capabilities>;
  /** Forgets what the cluster has said about itself. */
  refresh(): void;
}

function connect(client: ClusterClient): Cluster {
  const discovery = new Discovery(client);
  let capabilities: Promise<Capabilities> | undefined;
  return {
    client,
    discovery,
    watches: new Watches(client),
    capabilities: () => (capabilities ??= readCapabilities(client)),
    refresh() {
      discovery.refresh();
      capabilities = undefined;
    },
  };
}

/** One connection per cluster, shared by all its targets. Nothing is sent until a target asks. */
export class Clusters {
  private readonly configured: Map<string, KubeConfigSource>;
  private readonly unreadLocators: string[];
  private supplied = new Map<
    string,
    { details: ClusterDetails; kubeConfig: KubeConfigSource }
  >();
  private readonly connections = new Map<string, Cluster>();

  constructor(private readonly services: CredentialServices) {
    ({ clusters: this.configured, unreadLocators: this.unreadLocators } =
      readClusters(services));
  }

  get names(): string[] {
    return [...new Set([...this.configured.keys(), ...this.supplied.keys()])];
  }

  /** Not those that need a signed-in user. */
  get searchableNames(): string[] {
    return this.names.filter(name => !this.kubeConfigOf(name).needsUser);
  }

  get(name: string): Cluster {
    this.kubeConfigOf(name);
    if (!this.connections.has(name))
      this.connections.set(
        name,
        connect(new ClusterClient(name, () => this.kubeConfigOf(name)())),
      );
    return this.connections.get(name)!;
  }

  /** A configured cluster comes first, so that a catalog entry cannot take its name. */
  private kubeConfigOf(name: string): KubeConfigSource {
    const kubeConfig =
      this.configured.get(name) ?? this.supplied.get(name)?.kubeConfig;
    if (kubeConfig) return kubeConfig;
    const hint =
      this.unreadLocators.length && !this.services.portal.list
        ? ` For locators of type ${this.unreadLocators.join(' or ')}, add kubernetesModuleDriftClusters to the backend.`
        : '';
    throw new TargetError(
      `Unknown cluster "${name}". The portal has: ${this.names.join(', ') || 'none'}.${hint}`,
    );
  }

  asReader(reader: ObjectReader): ClusterReader {
    return {
      clusterNames: this.searchableNames,
      allClusterNames: this.names,
      findCluster: server => this.findByServer(server),
      listObjects: query => reader.list(query),
    };
  }

  private async findByServer(server: string): Promise<string | undefined> {
    const plain = (url = '') => url.replace(/(:443)?\/*$/, '').toLowerCase();
    const servers = await Promise.allSettled(
      this.names.map(
        async name =>
          (await this.kubeConfigOf(name)()).getCurrentCluster()?.server,
      ),
    );
    return this.names.find((_, index) => {
      const known = servers[index];
      return (
        known?.status === 'fulfilled' && plain(known.value) === plain(server)
      );
    });
  }

  async refresh(): Promise<void> {
    // A slow cloud API must not hold up the other clusters.
    await endsWithin(this.followSupplier(), LONGEST_WAIT_FOR_LIST_MS);
    this.connections.forEach(cluster => cluster.refresh());
  }

  private async followSupplier(): Promise<void> {
    try {
      const entries = ((await this.services.portal.list?.()) ?? []).map(
        details => {
          const known = this.supplied.get(details.name);
          const isSame = known && isDeepStrictEqual(known.details, details);
          return [
            details.name,
            isSame
              ? known
              : {
                  details,
                  kubeConfig: portalKubeConfig(details, this.services),
                },
          ] as const;
        },
      );
      this.supplied = new Map(entries);
    } catch (error) {
      this.services.logger.warn(
        `Keeping the known clusters, as they cannot be listed: ${messageOf(error)}`,
      );
    }
  }
}
