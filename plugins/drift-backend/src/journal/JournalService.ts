import type { BackstageCredentials } from '@backstage/backend-plugin-api';
import {
  type JournalEntry,
  type Page,
  driftJournalReadPermission,
} from 'backstage-plugin-drift-common';
import type { Access } from '../access/Access';
import type { Database } from '../database/Database';
import { readJournal } from '../database/journal';
import { expireAllDue } from '../exceptions/closing';
import type { JournalQuery } from '../requests';

export class JournalService {
  constructor(
    private readonly database: Database,
    private readonly access: Access,
  ) {}

  async list(
    credentials: BackstageCredentials,
    query: JournalQuery,
  ): Promise<Page<JournalEntry>> {
    await this.access.entity(
      credentials,
      query.entityRef,
      driftJournalReadPermission,
    );
    // A page that shows an exception as expired must find that in the journal too.
    await expireAllDue(this.database);
    return readJournal(this.database.knex, query);
  }
}
