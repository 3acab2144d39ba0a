import type { LoggerService } from '@backstage/backend-plugin-api';
import type { Config } from '@backstage/config';
import {
  ClusterClient,
  Discovery,
  Watches,
} from 'backstage-plugin-drift-engine';
import { TargetError } from '../targets/problems';
import { readClusters } from './readClusters';

export interface Cluster {
  discovery: Discovery;
  watches: Watches;
}

/** One connection per cluster, shared by all its targets. Nothing is sent until a target asks. */
export class Clusters {
  static fromConfig(config: Config, logger: LoggerService): Clusters {
    const { clusters, unreadLocators } = readClusters(config, logger);
    const connections = [...clusters].map(([name, kubeConfig]) => {
      const client = new ClusterClient(name, kubeConfig);
      return [
        name,
        { discovery: new Discovery(client), watches: new Watches(client) },
      ] as const;
    });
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

  refresh(): void {
    this.clusters.forEach(({ discovery }) => discovery.refresh());
  }
}
