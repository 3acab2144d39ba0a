import { ResponseError } from '@backstage/errors';
import type { EntityStatus, JournalEntry } from 'backstage-plugin-drift-common';
import type { DriftApi } from '../api/DriftApi';

/** Fails as the client does when the backend answers with an error. */
export async function refuse(
  statusCode: number,
  message: string,
): Promise<never> {
  const body = { error: { name: 'Error', message }, response: { statusCode } };
  throw await ResponseError.fromResponse(
    new Response(JSON.stringify(body), {
      status: statusCode,
      headers: { 'Content-Type': 'application/json' },
    }),
  );
}

/** A backend that serves fixed data and refuses to change it. */
export function fixtureApi(
  status: EntityStatus,
  journal: JournalEntry[] = [],
): DriftApi {
  const readOnly = () => refuse(409, 'This example data cannot be changed.');
  return {
    getEntityStatus: async () => status,
    async getJournal({ cursor, limit }) {
      const start = Number(cursor ?? 0);
      const end = start + limit;
      return {
        items: journal.slice(start, end),
        nextCursor: end < journal.length ? String(end) : undefined,
      };
    },
    requestException: readOnly,
    actOnException: readOnly,
  };
}
