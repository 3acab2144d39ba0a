import type { Manifest } from '../model/manifest';
import { toHttpUrl } from '../render/kustomize/remote';
import type { FluxCluster } from './FluxCluster';
import { readChartSource } from './chartSource';
import type { GitSource } from './gitRepository';
import { resolveKustomization } from './loadKustomization';
import { helmReleaseSpec, parseSpec } from './specs';

/**
 * The repository, ref and path that a Kustomization or HelmRelease deploys. Undefined if only Flux can fetch it.
 *
 * @public
 */
export async function describeFluxSource(
  cluster: FluxCluster,
  object: Manifest,
): Promise<{ repository: string; path: string; ref?: string } | undefined> {
  const inGit = ({ git, path }: { git: GitSource; path: string }) => ({
    repository: toHttpUrl(git.url),
    ref: git.ref,
    path,
  });
  if (object.kind === 'Kustomization')
    return inGit(await resolveKustomization(object, cluster));
  const source = await readChartSource(
    object,
    parseSpec(object, helmReleaseSpec),
    cluster,
  );
  if ('git' in source) return inGit(source);
  if ('opaque' in source) return undefined;
  const { repository, name, version } = source.remote;
  return { repository, path: name, ref: version };
}
