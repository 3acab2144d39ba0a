import type { ScmIntegrationRegistry } from '@backstage/integration';

export interface FileInRepository {
  repository: string;
  /** Absent for the default branch. */
  ref?: string;
  file: string;
}

interface Host {
  parse(url: URL): FileInRepository | undefined;
  commitUrl(repository: string, commit: string): string;
}

function decode(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** For URLs of the form repository, ref, file. As in Backstage, the ref is one segment. */
function byPath(pattern: RegExp): Host['parse'] {
  return url => {
    const [, repository, ref, file] = pattern.exec(url.pathname) ?? [];
    return repository
      ? {
          repository: url.origin + repository,
          ref: decode(ref),
          file: decode(file),
        }
      : undefined;
  };
}

const commitPage = (segment: string) => (repository: string, commit: string) =>
  `${repository}/${segment}/${commit}`;

/** By integration type. */
const HOSTS: Record<string, Host> = {
  github: {
    parse: byPath(/^(\/[^/]+\/[^/]+)\/(?:blob|tree|raw)\/([^/]+)\/(.+)$/),
    commitUrl: commitPage('commit'),
  },
  gitea: {
    parse: byPath(/^(.+?)\/src\/(?:branch|tag|commit)\/([^/]+)\/(.+)$/),
    commitUrl: commitPage('commit'),
  },
  gitlab: {
    parse: byPath(/^(.+?)(?:\/-)?\/(?:blob|tree|raw)\/([^/]+)\/(.+)$/),
    commitUrl: commitPage('-/commit'),
  },
  bitbucketCloud: {
    parse: byPath(/^(\/[^/]+\/[^/]+)\/(?:src|raw)\/([^/]+)\/(.+)$/),
    commitUrl: commitPage('commits'),
  },
  bitbucketServer: {
    parse(url) {
      const [, base, project, name, file] =
        /^(.*?)\/projects\/([^/]+)\/repos\/([^/]+)\/(?:browse|raw)\/(.+)$/.exec(
          url.pathname,
        ) ?? [];
      const ref = url.searchParams
        .get('at')
        ?.replace(/^refs\/(heads|tags)\//, '');
      return file
        ? {
            repository: `${url.origin}${base}/scm/${project}/${name}`,
            ref,
            file: decode(file),
          }
        : undefined;
    },
    commitUrl: (repository, commit) =>
      `${repository.replace(/\/scm\/([^/]+)\//, '/projects/$1/repos/')}/commits/${commit}`,
  },
  azure: {
    parse(url) {
      const file = url.searchParams.get('path')?.replace(/^\//, '');
      const ref = url.searchParams.get('version')?.replace(/^G[BTC]/, '');
      return file && url.pathname.includes('/_git/')
        ? { repository: url.origin + url.pathname, ref, file }
        : undefined;
    },
    commitUrl: commitPage('commit'),
  },
};

function hostOf(
  url: string,
  integrations: ScmIntegrationRegistry,
): Host | undefined {
  return HOSTS[integrations.byUrl(url)?.type ?? ''];
}

export function parseFileUrl(
  url: URL,
  integrations: ScmIntegrationRegistry,
): FileInRepository | undefined {
  const known = hostOf(url.href, integrations);
  return (known ? [known] : Object.values(HOSTS))
    .map(host => host.parse(url))
    .find(Boolean);
}

export function commitUrl(
  repository: string,
  commit: string,
  integrations: ScmIntegrationRegistry,
): string | undefined {
  return hostOf(repository, integrations)?.commitUrl(repository, commit);
}

/** GitLab redirects a URL without `.git`, and redirects are not followed. */
export function cloneUrl(repository: string): string {
  return !/^https?:/.test(repository) || repository.includes('/_git/')
    ? repository
    : `${repository}.git`;
}
