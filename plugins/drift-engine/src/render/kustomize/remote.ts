/** Such as `https://host/org/repo//path?ref=v1`, `github.com/org/repo/path` or a URL of one file. */
export type Remote =
  { repository: string; ref?: string; path: string } | { url: string };

const AZURE_SSH_HOST = /^(ssh\.dev\.azure|vs-ssh\.visualstudio)\.com$/i;
const BITBUCKET_SERVER_PORT = '7999';

/**
 * The HTTPS form of a Git URL, which may be written for SSH or name a user.
 *
 * @public
 */
export function toHttpUrl(url: string): string {
  const { host, port, path } =
    (
      /^ssh:\/\/(?:[^@/]+@)?(?<host>[^/:]+)(?::(?<port>\d+))?[/:](?<path>.*)$/.exec(
        url,
      ) ?? /^[\w.-]+@(?<host>[^/:]+)[:/](?<path>.*)$/.exec(url)
    )?.groups ?? {};
  // With a password, it stays for the caller to refuse.
  if (!host) return url.replace(/^(https?:\/\/)[\w.%~+-]+@(?![^/]*@)/, '$1');
  if (AZURE_SSH_HOST.test(host))
    return `https://dev.azure.com/${path.replace(/^v3\/([^/]+\/[^/]+)\//, '$1/_git/')}`;
  return `https://${host}/${port === BITBUCKET_SERVER_PORT ? 'scm/' : ''}${path}`;
}

/** Undefined for a local path. */
export function parseRemote(target: string): Remote | undefined {
  const text = toHttpUrl(target.replace(/^git::/i, '')).replace(
    /^github\.com[/:]/i,
    'https://github.com/',
  );
  if (!/^[a-z][a-z+]*:\/\//i.test(text)) return undefined;
  const [address, query] = text.split('?');
  const parameters = new URLSearchParams(query);
  const ref = parameters.get('ref') ?? parameters.get('version') ?? undefined;
  const marked =
    /^(\w+:\/\/.+?\/_git\/[^/]+)\/*(.*)$/.exec(address) ??
    /^(\w+:\/\/.+?)\/\/(.*)$/.exec(address) ??
    /^(\w+:\/\/.+?\.git)(?:\/|$)(.*)$/.exec(address);
  if (!marked && !ref && /\.(ya?ml|json)$/i.test(address)) return { url: text };
  const [, repository = address, path = ''] =
    marked ?? /^(\w+:\/\/[^/]+\/[^/]+\/[^/]+)\/?(.*)$/.exec(address) ?? [];
  return { repository, ref, path: path || '.' };
}
