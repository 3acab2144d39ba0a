import type { UrlReaderService } from '@backstage/backend-plugin-api';
import type { ScmIntegrationRegistry } from '@backstage/integration';
import {
  type ChartAccess,
  SourceError,
  messageOf,
  readWithinLimit,
} from 'backstage-plugin-drift-engine';
import type {
  ClusterReader,
  GitTree,
  LoadContext,
} from 'backstage-plugin-drift-node';
import type { Grant } from '../../model/scopes/Grant';
import { DISCOVERY_LOCATION } from '../../model/discovery/location';
import { normalizeSourceUrl } from '../../model/scopes/location';
import type { Cluster } from '../../services/clusters/Clusters';
import type { Repositories } from '../../services/git/Repositories';
import { findHome } from '../../services/git/findHome';

import { nextTurn } from '../../util/pacing';
import type { Host, Memo } from './Memo';

/** Puts another tree in the place of one that the source opens. */
export type TreeSwap = (
  tree: GitTree,
  opened: { repository: string; ref?: string },
) => GitTree | Promise<GitTree>;

export interface LoadServices {
  chartRepositories: Array<ChartAccess & { url: string }>;
  integrations: ScmIntegrationRegistry;
  repositories: Repositories;
  urlReader: UrlReaderService;
}

/** The commit must have been fetched. */
export function treeAt(
  { repositories }: LoadServices,
  repository: string,
  commit: string,
): GitTree {
  return {
    id: `${repository}@${commit}`,
    commit,
    url: repositories.commitUrl(repository, commit),
    withFiles: read => repositories.get(repository).withCheckout(commit, read),
    fingerprint: path => repositories.get(repository).fingerprint(commit, path),
    submodules: () => repositories.get(repository).submodules(commit),
  };
}

/** What a source may reach during one load of one target. */
export function createLoadContext(
  services: LoadServices,
  target: {
    location: string;
    owner: string;
    cluster: Cluster;
    grant: Grant;
    memo: Memo;
    clusters: ClusterReader;
    requireClaim(namespace: string): Promise<void>;
    onOpen(repository: string): void;
    swap: TreeSwap;
  },
): LoadContext {
  const { chartRepositories, integrations, repositories, urlReader } = services;
  const { location, cluster, grant, memo } = target;

  const normalize = (url: string) => {
    // The only folder on this machine that an entity may name is the one that it was read from.
    const folder =
      location.startsWith('file:') &&
      findHome(location, integrations)?.repository;
    if (folder && [folder, `file://${folder}`].includes(url)) return folder;
    return normalizeSourceUrl(url, integrations);
  };

  const open = async (repository: string, ref?: string): Promise<GitTree> => {
    grant.requireRepository(repository, ref || 'HEAD');
    target.onOpen(repository);
    const remote = repositories.get(repository);
    const tag = ref && (await remote.newestTagIn(ref));
    // A range that a scope's pattern matches can still pick a tag that it does not.
    if (tag) grant.requireRepository(repository, tag);
    const commit = await remote.resolve(
      tag ? `refs/tags/${tag}` : ref || undefined,
    );
    await nextTurn();
    const tree = { ...treeAt(services, repository, commit), ref };
    return target.swap(tree, { repository, ref });
  };

  // One load sees one commit of each ref, so that its render and its revision agree.
  const opened = new Map<string, Promise<GitTree>>();
  const openRepository = async (url: string, ref?: string) => {
    const repository = normalize(url);
    const key = JSON.stringify([repository, ref]);
    if (!opened.has(key)) opened.set(key, open(repository, ref));
    return opened.get(key)!;
  };

  const host: Host = {
    owner: target.owner,
    openRepository,
    async capabilities(among) {
      const { kubeVersion, apiVersions } = await cluster.capabilities();
      return {
        kubeVersion,
        apiVersions: apiVersions.filter(one => among?.includes(one) ?? true),
      };
    },
    async chartAccess(url) {
      const repository = normalize(url);
      grant.requireRepository(repository);
      return (
        chartRepositories.find(known =>
          `${repository}/`.startsWith(`${known.url}/`),
        ) ?? {}
      );
    },
    authorizeDownload: url =>
      grant.requireRepository(normalize(url.split('?')[0])),
    async download(url) {
      try {
        const response = await urlReader.readUrl(url, {
          signal: AbortSignal.timeout(60_000),
        });
        return await (response.stream
          ? readWithinLimit(response.stream(), url)
          : response.buffer());
      } catch (error) {
        throw new SourceError(
          `Cannot download ${url.split('?')[0]}: ${messageOf(error)}`,
        );
      }
    },
  };

  return {
    ...target.clusters,
    async listObjects(query) {
      const objects = await target.clusters.listObjects(query);
      // Hundreds of targets wait for one list, and each then decodes its Helm release.
      await nextTurn();
      return objects;
    },
    isDiscovered: location === DISCOVERY_LOCATION,
    openRepository,
    authorize: (url, ref) => grant.requireRepository(normalize(url), ref),
    vouchFor: named => grant.vouchFor(named),
    requireClaim: target.requireClaim,
    memo: (key, render) => memo.get(key, host, render),
  };
}
