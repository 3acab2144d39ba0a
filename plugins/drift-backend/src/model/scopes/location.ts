import { type Entity, ANNOTATION_LOCATION } from '@backstage/catalog-model';
import type { ScmIntegrationRegistry } from '@backstage/integration';
import { toHttpUrl } from 'backstage-plugin-drift-engine';
import { TargetError } from 'backstage-plugin-drift-node';
import { posix, resolve } from 'node:path';

/** Where the catalog read the entity. The catalog sets this annotation itself, over anything a team wrote. */
export function locationOf({ metadata }: Entity): string {
  const location = metadata.annotations?.[ANNOTATION_LOCATION] ?? '';
  // Dot segments are resolved first, or they could climb out of a scope's prefix.
  if (location.startsWith('file:'))
    return `file:${resolve(location.slice('file:'.length))}`;
  const url = location.slice('url:'.length);
  return location.startsWith('url:') && URL.canParse(url)
    ? `url:${withoutUser(new URL(url))}`
    : location;
}

function withoutUser(url: URL): string {
  return Object.assign(url, { username: '', password: '' }).href;
}

/** A path from the repository's root. One that starts with a dot segment is taken from `entityFile`'s folder. */
export function resolvePath(path: string, entityFile = ''): string {
  const base = /^\.\.?(\/|$)/.test(path) ? posix.dirname(entityFile) : '.';
  const resolved = posix.join(base, path).replace(/\/$/, '');
  if (/^\.\.(\/|$)/.test(resolved))
    throw new TargetError(`Path ${path} leads out of the repository`);
  return resolved;
}

function normalizeRepositoryUrl(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  // An encoded slash or dot could reach another repository on a host that decodes it.
  const isPlain =
    url &&
    /^https?:$/.test(url.protocol) &&
    !/%(2f|2e|5c|25)/i.test(url.pathname);
  if (!isPlain || url.username || url.password || url.search || url.hash) {
    throw new TargetError(
      'A repository must be a plain http(s) URL or an SSH address, without a password or a query',
    );
  }
  return url.href.replace(/(\.git)?\/*$/, '');
}

/** Over HTTPS, Bitbucket Server has a repository under `/scm`, below the path and at the port of its pages. */
function onBitbucketServer(url: string, integrations: ScmIntegrationRegistry) {
  const { origin, hostname, pathname } = new URL(url);
  const [, repository] = /^(?:\/scm)?(\/[^/]+\/[^/]+)$/.exec(pathname) ?? [];
  const server = integrations.bitbucketServer
    .list()
    .find(
      ({ config }) => config.host.replace(/:\d+$/, '') === hostname,
    )?.config;
  if (!repository || !server || origin !== `https://${hostname}`) return url;
  const api = new URL(server.apiBaseUrl);
  const pages =
    api.host === server.host
      ? api.href.replace(/\/rest\/api\/.*/, '')
      : `https://${server.host}`;
  return `${pages}/scm${repository}`;
}

/** The form that scopes are matched against, of any URL that a source names: HTTP(S), SSH or OCI. */
export function normalizeSourceUrl(
  url: string,
  integrations: ScmIntegrationRegistry,
): string {
  return url.startsWith('oci://')
    ? normalizeRepositoryUrl(url.replace('oci', 'https')).replace(
        'https',
        'oci',
      )
    : onBitbucketServer(normalizeRepositoryUrl(toHttpUrl(url)), integrations);
}

/** For asking the scopes ahead of a load, which refuses an address that has no such form. */
export function inScopeForm(
  url: string,
  integrations: ScmIntegrationRegistry,
): string {
  if (/^(file:\/\/|\/)/.test(url)) return url.replace('file://', '');
  try {
    return normalizeSourceUrl(url, integrations);
  } catch {
    return url;
  }
}
