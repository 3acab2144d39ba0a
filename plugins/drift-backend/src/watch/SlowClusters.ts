import { ClusterError } from 'backstage-plugin-drift-engine';
import type { ClusterReader } from 'backstage-plugin-drift-node';

/** Tells which clusters hold up a search that others have answered. */
export class SlowClusters {
  private readonly openRequests = new Map<string, number>();
  private reported = '';

  constructor(private readonly clusters: ClusterReader) {}

  /** For the search to be followed. */
  get reader(): ClusterReader {
    const count = (cluster: string, step: number) =>
      this.openRequests.set(
        cluster,
        (this.openRequests.get(cluster) ?? 0) + step,
      );
    return {
      ...this.clusters,
      listObjects: query => {
        count(query.cluster, 1);
        return this.clusters
          .listObjects(query)
          .finally(() => count(query.cluster, -1));
      },
    };
  }

  /** A reader for which they fail at once. Undefined if it would read nothing that the last one did not. */
  leaveOut(): ClusterReader | undefined {
    const asked = [...this.openRequests.keys()];
    const late = asked.filter(name => this.openRequests.get(name));
    if (!late.length || late.length === asked.length) return undefined;
    if (late.join() === this.reported) return undefined;
    this.reported = late.join();
    return {
      ...this.clusters,
      listObjects: async query => {
        if (!late.includes(query.cluster))
          return this.clusters.listObjects(query);
        throw new ClusterError(`Cluster ${query.cluster} has not answered yet`);
      },
    };
  }
}
