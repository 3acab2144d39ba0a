import type { Difference } from 'backstage-plugin-drift-common';
import {
  type GitRemote,
  type Plan,
  type ResourceRef,
  TargetSecrets,
  planCheck,
  requireObjects,
} from 'backstage-plugin-drift-engine';
import type {
  ClusterReader,
  DriftSource,
  LoadedSource,
  SourceTarget,
} from 'backstage-plugin-drift-node';
import type { Position } from '../../model/history/revisions';
import { Grant } from '../../model/scopes/Grant';
import { namespaceOf } from '../../model/scopes/coverage';
import { inScopeForm } from '../../model/scopes/location';
import type { Cluster, Clusters } from '../../services/clusters/Clusters';

import { nextTurn } from '../../util/pacing';
import { Memo } from './Memo';
import type { TargetAccess } from './TargetAccess';
import {
  type LoadServices,
  type TreeSwap,
  createLoadContext,
  treeAt,
} from './loadContext';

export interface LoadedTarget {
  loaded: LoadedSource;
  plan: Plan;
  cluster: Cluster;
  grant: Grant;
  /** Those of its namespaces that the entity is confirmed in. An empty name stands for cluster-scoped objects. */
  namespaces: string[];
  /** In the order of a `Position`. */
  sources: TrackedSource[];
}

export interface TrackedSource {
  revision?: string;
  /** Set if `revision` is a commit that Drift has fetched from there. */
  repository?: string;
  /** Absent for a target's only source. */
  ref?: string;
}

export interface LoaderServices extends LoadServices {
  clusters: Clusters;
}

/** Reads one target's source within its scopes, and finds each object's place in the cluster. */
export class TargetLoader {
  /** All that it has opened. */
  readonly repositories = new Set<string>();
  readonly secrets = new TargetSecrets();

  constructor(
    private readonly services: LoaderServices,
    private readonly target: {
      access: TargetAccess;
      found: SourceTarget;
      location: string;
      source: Pick<DriftSource, 'load' | 'loadRecords'>;
      reader: () => ClusterReader;
      /** Stands in where the source keeps no record of what it deployed. */
      inventory: () => Promise<ResourceRef[]>;
      onFreshLoad?(loaded: LoadedSource): void;
    },
  ) {}

  get path(): string | undefined {
    return this.target.found.source?.path;
  }

  /** Asks each repository for its refs anew, and keeps no earlier render. */
  async loadAfresh(): Promise<LoadedTarget> {
    const asked = new Set<string>();
    const target = await this.load(undefined, undefined, repository => {
      if (!asked.has(repository))
        this.services.repositories.expectPush([repository]);
      asked.add(repository);
    });
    this.target.onFreshLoad?.(target.loaded);
    return target;
  }

  async load(
    memo = new Memo(),
    swap?: TreeSwap,
    onOpen?: (repository: string) => void,
  ): Promise<LoadedTarget> {
    const { found, location, source, access, reader, inventory } = this.target;
    const cluster = this.services.clusters.get(found.cluster);
    const grant = access.newGrant();
    const fetched: Array<{ commit: string; repository: string }> = [];
    const context = createLoadContext(this.services, {
      location,
      owner: access.owner,
      cluster,
      grant,
      memo,
      clusters: reader(),
      requireClaim: async namespace =>
        void (await access.claim(grant, [namespace])),
      onOpen: repository => {
        this.repositories.add(repository);
        onOpen?.(repository);
      },
      swap: (tree, opened) => {
        fetched.push({ commit: tree.commit, repository: opened.repository });
        // A swapped tree may hold other files than its commit.
        return swap ? swap({ ...tree, fingerprint: undefined }, opened) : tree;
      },
    });
    const loaded = await source.load(
      swap ? { ...found, isVariant: true } : found,
      context,
    );
    await nextTurn();
    const desired = requireObjects(loaded.desired, this.path ?? 'The source');
    const deployed = desired.deployed ?? (await inventory());
    const planWithin = (mayRead: (resource: ResourceRef) => boolean) =>
      planCheck(
        { ...desired, deployed },
        cluster.discovery,
        found.namespace,
        mayRead,
      );
    const whole = await planWithin(resource => grant.covers(resource));
    // Without its kind's description, an object's namespace is a guess; and it will not be read.
    const served = whole.objects.filter(
      ({ placement }) => placement.is === 'served',
    );
    grant.requireResources(served.map(({ resource }) => resource));
    const placeOf = ({ resource }: { resource: ResourceRef }) =>
      namespaceOf(resource) ?? '';
    const namespaces = await access.claim(
      grant,
      served.map(placeOf),
      [...whole.objects, ...whole.dropped].map(placeOf),
    );
    const isConfirmed = (resource: ResourceRef) =>
      namespaces.includes(placeOf({ resource }));
    const plan = whole.dropped.every(({ resource }) => isConfirmed(resource))
      ? whole
      : await planWithin(isConfirmed);
    const named: TrackedSource[] = loaded.revisions ?? [
      { revision: loaded.revision },
    ];
    const sources = named.map(({ revision, repository, ref }) => ({
      revision,
      ref,
      repository: fetched.find(
        one =>
          one.commit === revision &&
          (!repository ||
            one.repository ===
              inScopeForm(repository, this.services.integrations)),
      )?.repository,
    }));
    return { loaded, plan, cluster, grant, namespaces, sources };
  }

  /** From what its deployer last sent. Undefined if its source cannot do without Git. */
  loadRecords(): Promise<LoadedTarget> | undefined {
    const { source } = this.target;
    const load = source.loadRecords?.bind(source);
    return (
      load &&
      new TargetLoader(this.services, {
        ...this.target,
        source: { load },
      }).load()
    );
  }

  /** As if the refs of `sources` were at earlier commits. */
  loadAt(
    sources: TrackedSource[],
    position: Position,
    { asDeployed = false } = {},
  ): Promise<LoadedTarget> {
    const found = { ...this.target.found, asDeployed };
    const loader = new TargetLoader(this.services, { ...this.target, found });
    return loader.load(undefined, async (tree, { repository, ref }) => {
      const index = sources.findIndex(
        source =>
          source.repository === repository &&
          source.revision === tree.commit &&
          (!source.ref || source.ref === (ref || 'HEAD')),
      );
      const commit = position[index];
      if (!commit) return tree;
      await this.services.repositories.get(repository).resolve(commit);
      return {
        ...treeAt(this.services, repository, commit),
        fingerprint: undefined,
      };
    });
  }

  async history(
    repository: string,
    ...query: Parameters<GitRemote['history']>
  ): Promise<Array<NonNullable<Difference['commit']>>> {
    const { repositories } = this.services;
    const commits = await repositories.get(repository).history(...query);
    return commits.map(commit => ({
      ...commit,
      url: repositories.commitUrl(repository, commit.id),
    }));
  }
}
