import { toHttpUrl } from 'backstage-plugin-drift-engine';
import { z } from 'zod';

/** Each host's own topic, and those that its events module sorts pushes into. */
export const PUSH_TOPICS = [
  'github',
  'github.push',
  'gitlab',
  'gitlab.push',
  'gitlab.tag_push',
  'gitea',
  'gitea.push',
  'bitbucketCloud',
  'bitbucketCloud.repo:push',
  'bitbucketServer',
  'bitbucketServer.repo:refs_changed',
];

const url = z.string().optional().catch(undefined);
const link = z.object({ href: z.string() });

// Told apart by their shape, as the event bus drops a webhook's headers.
const gitHubOrGitea = z
  .object({
    ref: z.string(),
    after: z.string(),
    repository: z.object({
      html_url: z.string(),
      clone_url: url,
      ssh_url: url,
    }),
  })
  .transform(({ repository }) => Object.values(repository));

const gitLab = z
  .object({
    object_kind: z.enum(['push', 'tag_push']),
    project: z.object({ web_url: url, git_http_url: url, git_ssh_url: url }),
  })
  .transform(({ project }) => Object.values(project));

const bitbucketCloud = z
  .object({
    push: z.object({}),
    repository: z.object({ links: z.object({ html: link }) }),
  })
  .transform(({ repository }) => [repository.links.html.href]);

const bitbucketServer = z
  .object({
    eventKey: z.literal('repo:refs_changed'),
    repository: z.object({
      slug: z.string(),
      project: z.object({ key: z.string() }),
    }),
  })
  .transform(
    ({ repository }) => `/scm/${repository.project.key}/${repository.slug}`,
  );

const comparable = (repository: string) =>
  toHttpUrl(repository)
    .toLowerCase()
    .replace(/^https?:\/\/([^/@]*@)?/, '')
    .replace(/\/$/, '')
    .replace(/\.git$/, '');

/** The repository that was pushed to, by the ends or the whole of its addresses. */
export type Push = { path: string } | { urls: string[] };

/** Undefined for an event that is no push. */
export function readPush(payload: unknown): Push | undefined {
  // Bitbucket Server may leave its own address out.
  const path = bitbucketServer.safeParse(payload).data?.toLowerCase();
  if (path) return { path };
  const urls = z
    .union([gitHubOrGitea, gitLab, bitbucketCloud])
    .safeParse(payload)
    .data?.flatMap(given => (given ? comparable(given) : []));
  return urls && { urls };
}

export function isPushTo(push: Push, repository: string): boolean {
  return 'path' in push
    ? comparable(repository).endsWith(push.path)
    : push.urls.includes(comparable(repository));
}
