import { driftJournalRedactPermission } from 'backstage-plugin-drift-common';
import type { Database } from '../database/Database';
import type { JournalService } from '../features/journal/JournalService';
import { journalTable } from '../features/journal/journalTable';
import { recordNote } from '../features/journal/notes';
import { redact } from '../features/journal/redaction';
import type { Access } from '../services/access/Access';
import { actorOf } from '../services/access/credentials';
import type { EntityAuthorizer } from '../services/access/EntityAuthorizer';
import type { JournalReaders } from '../services/access/JournalReaders';
import { writeExport } from '../util/exporting';
import type { Handlers } from './handlers';

export function journalHandlers(
  journal: JournalService,
  {
    access,
    authorizer,
    database,
    journalReaders,
  }: {
    access: Access;
    authorizer: EntityAuthorizer;
    database: Database;
    journalReaders: JournalReaders;
  },
) {
  return {
    listJournal: ({ credentials, query }) => journal.list(credentials, query),

    exportJournal: {
      eventId: 'journal-export',
      async handle({ credentials, query: { format, ...filters }, response }) {
        const entries = await journal.stream(credentials, filters);
        response.attachment(`drift-journal.${format}`);
        await writeExport(entries, { format, table: journalTable }, response);
      },
    },

    redact: {
      eventId: 'journal-redact',
      describeAnswer: answer => answer,
      async handle({ credentials, body }) {
        const { entityRef } = body;
        await access.requireAdmin(credentials, driftJournalRedactPermission);
        if (entityRef)
          await journalReaders.requireReadable(credentials, entityRef);
        const actor = actorOf(credentials);
        return { entityRef, ...(await redact(database, { ...body, actor })) };
      },
    },

    async saveNote({ credentials, path: { id: findingId }, body: { text } }) {
      const entityRef = await authorizer.toEntityOf(
        credentials,
        findingId,
        'note',
      );
      const actor = actorOf(credentials);
      return recordNote(database, { entityRef, findingId, text, actor });
    },
  } satisfies Partial<Handlers>;
}
