import type { LoggerService } from '@backstage/backend-plugin-api';
import type { Config } from '@backstage/config';
import {
  ClusterClient,
  Discovery,
  Watches,
  type Capabilities,
  type ObjectReader,
  readCapabilities,
} from 'backstage-plugin-drift-engine';
import type { ClusterReader } from 'backstage-plugin-drift-node';
import { TargetError } from '../targets/problems';
import { readClusters } from './readClusters';

export interface Cluster {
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
  static fromConfig(config: Config, logger: LoggerService): Clusters {
    const { clusters, unreadLocators } = readClusters(config, logger);
    const connections = [...clusters].map(
      ([name, kubeConfig]) =>
        [name, connect(new ClusterClient(name, kubeConfig))] as const,
    );
    return new Clusters(new Map(connections), unreadLocators);
  }

  private constructor(
    private readonly clusters: Map<string, Cluster>,
    private readonly unreadLocators: string[],
  ) {}

  get names(): string[] {
    return [...this.clusters.keys()];
  }

  get(name: string): Cluster {
    const cluster = this.clusters.get(name);
    if (cluster) return cluster;
    const hint = this.unreadLocators.length
      ? ` Drift does not read locators of type ${this.unreadLocators.join(' or ')}; add such a cluster to drift.clusters.`
      : '';
    throw new TargetError(
      `Unknown cluster "${name}". The portal has: ${this.names.join(', ') || 'none'}.${hint}`,
    );
  }

  asReader(reader: ObjectReader): ClusterReader {
    return {
      clusterNames: this.names,
      listObjects: query => reader.list(query),
    };
  }

  refresh(): void {
    this.clusters.forEach(cluster => cluster.refresh());
  }
}
