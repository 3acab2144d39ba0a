import { CustomErrorBase } from '@backstage/errors';
import { messageOf } from 'backstage-plugin-drift-engine';
import type { z } from 'zod';

const TIMEOUT_MS = 20_000;

export class GitHostError extends CustomErrorBase {
  name = 'UpstreamError';
  readonly statusCode = 502;

  constructor(
    message: string,
    readonly hostStatus?: number,
  ) {
    super(message);
  }
}

export type HostApi = <T>(
  schema: z.ZodType<T>,
  path: string,
  body?: object,
) => Promise<T>;

/** Calls the JSON API below a URL; with a body, by POST. A redirect would carry the credentials elsewhere. */
export function hostApi(url: string, Authorization: string): HostApi {
  const { host } = new URL(url);
  return async (schema, path, body) => {
    const response = await fetch(url + path, {
      method: body ? 'POST' : 'GET',
      headers: { Authorization, 'Content-Type': 'application/json' },
      body: body && JSON.stringify(body),
      redirect: 'manual',
      signal: AbortSignal.timeout(TIMEOUT_MS),
    }).catch(error => {
      const cause = messageOf(error.cause ?? error);
      throw new GitHostError(`Cannot reach ${host}: ${cause}`);
    });
    const answer = await response.json().catch(() => undefined);
    if (!response.ok) {
      const reason = JSON.stringify(answer?.errors ?? answer?.message) ?? '';
      throw new GitHostError(
        `${host} answered ${response.status} ${reason.slice(0, 300)}`.trim(),
        response.status,
      );
    }
    const { data } = schema.safeParse(answer);
    if (data === undefined)
      throw new GitHostError(`${host} did not answer as its API describes`);
    return data;
  };
}
