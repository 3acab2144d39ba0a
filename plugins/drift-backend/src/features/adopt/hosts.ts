import {
  type ScmIntegrationRegistry,
  DefaultGithubCredentialsProvider,
} from '@backstage/integration';
import { z } from 'zod';
import { gitCredentials } from '../../services/git/credentials';
import { type HostApi, hostApi } from './hostApi';

export interface HostedRequest {
  number: number;
  url: string;
  isOpen: boolean;
}

interface Branches {
  branch: string;
  base: string;
}

/** The pull requests of one repository. */
export interface PullRequestHost {
  read(number: number): Promise<HostedRequest>;
  findOpen(branches: Branches): Promise<HostedRequest | undefined>;
  create(
    request: Branches & { title: string; body: string },
  ): Promise<HostedRequest>;
}

const MOST_PAGES = 100;
const webUrl = z.url({ protocol: /^https?$/ });
const query = (values: Record<string, string>) =>
  `?${new URLSearchParams(values)}`;

const side = z.object({ ref: z.string(), repo_id: z.number().optional() });
const pull = z
  .object({
    number: z.number(),
    html_url: webUrl,
    state: z.string(),
    head: side,
    base: side,
  })
  .transform(({ html_url, state, ...rest }) => ({
    ...rest,
    url: html_url,
    isOpen: state === 'open',
  }));

const mergeRequest = z
  .object({
    iid: z.number(),
    web_url: webUrl,
    state: z.string(),
    source_project_id: z.number().nullable(),
    target_project_id: z.number(),
  })
  .transform(request => ({
    number: request.iid,
    url: request.web_url,
    // It is locked while it is being merged.
    isOpen: ['opened', 'locked'].includes(request.state),
    isFromFork: request.source_project_id !== request.target_project_id,
  }));

/** Gitea follows GitHub in these. */
const pulls = (api: HostApi): Omit<PullRequestHost, 'findOpen'> => ({
  read: number => api(pull, `/pulls/${number}`),
  create: ({ branch, ...rest }) =>
    api(pull, '/pulls', { ...rest, head: branch }),
});

const github = (api: HostApi, owner: string): PullRequestHost => ({
  ...pulls(api),
  async findOpen({ branch, base }) {
    const filter = { state: 'open', head: `${owner}:${branch}`, base };
    return (await api(pull.array(), `/pulls${query(filter)}`))[0];
  },
});

const gitea = (api: HostApi): PullRequestHost => ({
  ...pulls(api),
  async findOpen({ branch, base }) {
    for (let page = 1; page <= MOST_PAGES; page++) {
      const filter = { state: 'open', limit: '50', page: String(page) };
      const open = await api(pull.array(), `/pulls${query(filter)}`);
      const found = open.find(
        one =>
          one.head.ref === branch &&
          one.base.ref === base &&
          one.head.repo_id === one.base.repo_id,
      );
      if (found || !open.length) return found;
    }
    return undefined;
  },
});

const gitlab = (api: HostApi): PullRequestHost => ({
  read: number => api(mergeRequest, `/merge_requests/${number}`),
  async findOpen({ branch, base }) {
    const filter = query({
      state: 'opened',
      source_branch: branch,
      target_branch: base,
    });
    const open = await api(mergeRequest.array(), `/merge_requests${filter}`);
    return open.find(({ isFromFork }) => !isFromFork);
  },
  create: ({ branch, base, title, body }) =>
    api(mergeRequest, '/merge_requests', {
      source_branch: branch,
      target_branch: base,
      title,
      description: body,
      remove_source_branch: true,
    }),
});

/** Such as `acme/services`, for a host that may be served below a path. */
function nameOf(repository: string, baseUrl?: string): string {
  const { pathname } = new URL(repository);
  const root = baseUrl ? new URL(baseUrl).pathname.replace(/\/$/, '') : '';
  return pathname.slice(pathname.startsWith(`${root}/`) ? root.length + 1 : 1);
}

/** Gives undefined for a repository on another host, or without credentials. */
export function pullRequestHosts(integrations: ScmIntegrationRegistry) {
  const credentials = gitCredentials(integrations);
  const tokens =
    DefaultGithubCredentialsProvider.fromIntegrations(integrations);

  return async (url: string): Promise<PullRequestHost | undefined> => {
    const basic = /^https?:/.test(url) && (await credentials(url));
    if (!basic) return undefined;

    const tea = integrations.gitea.byUrl(url)?.config;
    if (tea) {
      const name = nameOf(url, tea.baseUrl);
      return gitea(hostApi(`${tea.baseUrl}/api/v1/repos/${name}`, basic));
    }
    const lab = integrations.gitlab.byUrl(url)?.config;
    if (lab) {
      const id = encodeURIComponent(nameOf(url, lab.baseUrl));
      const root = `${lab.apiBaseUrl}/projects/${id}`;
      return gitlab(hostApi(root, `Bearer ${lab.token}`));
    }
    const hub = integrations.github.byUrl(url)?.config;
    if (!hub?.apiBaseUrl) return undefined;
    const { token } = await tokens.getCredentials({ url });
    const name = nameOf(url);
    const api = hostApi(`${hub.apiBaseUrl}/repos/${name}`, `Bearer ${token}`);
    return github(api, name.split('/')[0]);
  };
}
