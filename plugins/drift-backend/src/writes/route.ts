import { InputError } from '@backstage/errors';
import type { Request, Response } from 'express';
import type { Core } from '../Core';
import type { UserCredentials } from '../http/callers';
import { rethrowForRoute } from './errors';

/** A body of another type goes unread, which would turn a dry run into a write. */
function requireJson(request: Request): void {
  if (
    request.is('application/json') === false &&
    request.get('Content-Length') !== '0'
  )
    throw new InputError('Send the body with Content-Type: application/json');
}

/** A route that only a person may call, and that the auditor service hears of. */
export function writeRoute(
  { callers, database }: Pick<Core, 'callers' | 'database'>,
  eventId: string,
  work: (credentials: UserCredentials, request: Request) => Promise<unknown>,
) {
  return async (request: Request, response: Response) => {
    const meta = { dryRun: request.body?.dryRun === true };
    const result = await callers.audited(
      request,
      { eventId, meta },
      async () => {
        const credentials = await callers.person(request);
        requireJson(request);
        return work(credentials, request).catch(rethrowForRoute);
      },
    );
    // A preview comes from a fresh read, which no redaction has touched.
    const redact = await database.redactions.read(database.knex);
    response.json(redact(result));
  };
}
