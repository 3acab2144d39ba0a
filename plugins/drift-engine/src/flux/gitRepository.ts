import { SourceError } from '../model/errors';
import { getString } from '../model/json';
import type { Manifest } from '../model/manifest';
import { type FluxCluster, titleOf } from './FluxCluster';
import { type GitRepositorySpec, gitRepositorySpec, parseSpec } from './specs';

export interface GitSource extends Pick<
  GitRepositorySpec,
  'ignore' | 'sparseCheckout' | 'suspend'
> {
  url: string;
  ref: string;
}

/** Reads `main@sha1:HEX`, `sha1:HEX` and the older `main/HEX`. */
export function parseRevision(revision = ''): {
  name?: string;
  digest?: string;
} {
  const [, name, digest] =
    /^(?:(.+)@)?sha\d+:([0-9a-f]+)$/.exec(revision) ??
    /^(?:(.+)\/)?([0-9a-f]{40,})$/.exec(revision) ??
    [];
  return { name, digest };
}

/** What source-controller has chosen, for a ref that only it resolves. */
export function requireArtifact(
  source: Manifest,
  part: 'name' | 'digest',
): string {
  const found = parseRevision(
    getString(source, 'status', 'artifact', 'revision'),
  )[part];
  if (found) return found;
  throw new SourceError(
    `${titleOf(source)} has no artifact yet, so its spec.ref cannot be resolved`,
  );
}

/** Drift signs in with its own credentials, and shows the URL. */
export const withoutCredentials = (url: string) =>
  url.replace(/^((?:https?|oci):\/\/)[^/]*@/, '$1');

/** Flux takes a path from the root of the source, however it begins. */
export const fromRoot = (path = '') => path.replace(/^\/+/, '') || '.';

export async function readGitSource(
  cluster: FluxCluster,
  reference: { namespace: string; name: string },
): Promise<GitSource> {
  const object = await cluster.require({ ...reference, kind: 'GitRepository' });
  const { url, ref, ignore, sparseCheckout, suspend } = parseSpec(
    object,
    gitRepositorySpec,
  );
  return {
    url: withoutCredentials(url),
    ref: chooseRef(object, ref),
    ignore,
    sparseCheckout,
    suspend,
  };
}

/** In Flux's order of precedence. A tag is written in full, so that no branch can shadow it. */
function chooseRef(
  object: Manifest,
  { commit, name, semver, tag, branch }: GitRepositorySpec['ref'] = {},
): string {
  if (commit) return commit;
  if (name?.startsWith('refs/heads/')) return name.slice('refs/heads/'.length);
  if (name?.startsWith('refs/tags/')) return name;
  if (name) return requireArtifact(object, 'digest');
  if (semver) return `refs/tags/${requireArtifact(object, 'name')}`;
  return tag ? `refs/tags/${tag}` : branch || 'master';
}
