import type { OperationId } from 'backstage-plugin-drift-common';
import type { Database } from '../database/Database';
import { rethrowForRoute } from './errors';
import type { AuditedHandler, Handle } from './handlers';

/** Gives what wraps the handler of each route that writes to a cluster or to Git. */
export const writeRoutes =
  (database: Database) =>
  <Id extends OperationId>(
    eventId: string,
    handle: Handle<Id>,
  ): AuditedHandler<Id> => ({
    eventId,
    describeRequest: ({ body }) => ({ dryRun: body?.dryRun === true }),
    // An unread body would turn a dry run into a write.
    needsJson: true,
    async handle(call) {
      const answer = await handle(call).catch(rethrowForRoute);
      // A preview comes from a fresh read, which no redaction has touched.
      return (await database.redactions.read(database.knex))(answer);
    },
  });
