import type { BackstageCredentials } from '@backstage/backend-plugin-api';
import { InputError, NotFoundError } from '@backstage/errors';
import type { Parsed } from 'backstage-plugin-drift-common';
import {
  type JournalEntry,
  type Page,
  driftJournalArchivePermission,
  driftJournalReadPermission,
} from 'backstage-plugin-drift-common';
import type { Database } from '../../database/Database';
import { INSTALLATION } from '../../database/Database';
import { type StoredEntity, readEntities } from '../../database/entities';
import { expireAllDue } from '../../database/exceptionSteps';
import { readJournal } from '../../database/journal';
import type { JournalFilter } from '../../database/journalFilter';
import { isAmong } from '../../model/access/people';
import type { Access } from '../../services/access/Access';
import type { CallerRulesLoader } from '../../services/access/CallerRulesLoader';
import type { ValueReaders } from '../../services/access/ValueReaders';
import { withUndoOffers } from './undoOffers';

type JournalQuery = Parsed<'listJournal', 'query'>;
type JournalFilters = Omit<JournalQuery, 'cursor' | 'limit'>;

const ENTRIES_PER_READ = 500;

/** A person is stored as an entity ref or, without a catalog user, by their name in the cluster. */
function spellingsOf(person: string): string[] {
  const name = person.toLowerCase().replace(/^user:default\//, '');
  return [person, name, `user:default/${name}`];
}

const refsOf = (entities: StoredEntity[]) =>
  entities.map(({ entityRef }) => entityRef);

export interface JournalServices {
  access: Access;
  database: Database;
  callerRules: CallerRulesLoader;
  values: ValueReaders;
}

export class JournalService {
  constructor(private readonly services: JournalServices) {}

  async list(
    credentials: BackstageCredentials,
    query: JournalQuery,
  ): Promise<Page<JournalEntry>> {
    const filter = await this.filterFor(credentials, query);
    const page = await this.read(credentials, filter, query);
    const items = await withUndoOffers(this.services, credentials, page.items);
    return { ...page, items };
  }

  /** Refuses at once, or gives the entries to be read as they are sent. */
  async stream(
    credentials: BackstageCredentials,
    filters: JournalFilters,
  ): Promise<AsyncIterable<JournalEntry>> {
    const filter = await this.filterFor(credentials, filters);
    const read = (cursor?: string) =>
      this.read(credentials, filter, { cursor, limit: ENTRIES_PER_READ });
    return (async function* entries() {
      let cursor: string | undefined;
      do {
        const page = await read(cursor);
        yield* page.items;
        cursor = page.nextCursor;
      } while (cursor);
    })();
  }

  private async read(
    credentials: BackstageCredentials,
    filter: JournalFilter,
    query: { cursor?: string; limit: number },
  ): Promise<Page<JournalEntry>> {
    const { database, values } = this.services;
    const page = await readJournal(database.knex, filter, query);
    const items = await values.each(credentials, page.items, (shown, entry) =>
      shown.entry(entry),
    );
    return { ...page, items };
  }

  private async filterFor(
    credentials: BackstageCredentials,
    { entityRef, team, person, type, findingId, from, to }: JournalFilters,
  ): Promise<JournalFilter> {
    if (from && to && from > to)
      throw new InputError('from: must not be later than to');
    const { access, database } = this.services;
    if (entityRef) await this.requireReadable(credentials, entityRef);
    // A page that shows an exception as expired must find that in the journal too.
    await expireAllDue(database);
    return {
      ...(entityRef
        ? { entityRefs: [entityRef] }
        : await this.readable(credentials)),
      teams: team && (await access.directory.withSubTeams(team)),
      people: person?.flatMap(spellingsOf),
      types: type,
      findingId,
      from,
      to,
    };
  }

  async requireReadable(
    credentials: BackstageCredentials,
    entityRef: string,
  ): Promise<void> {
    const { access, database } = this.services;
    try {
      await access.entity(credentials, entityRef, driftJournalReadPermission);
    } catch (error) {
      if (!(error instanceof NotFoundError)) throw error;
      const stored = await readEntities(database.knex, [entityRef]);
      const archived = await this.archived(credentials, stored);
      if (!archived.includes(entityRef)) throw error;
    }
  }

  /** By name, so that an entity that leaves the catalog during an export stays in it. */
  private async readable(
    credentials: BackstageCredentials,
  ): Promise<Pick<JournalFilter, 'entityRefs' | 'exceptEntityRefs'>> {
    const { access, database } = this.services;
    if (await access.seesAll(credentials, driftJournalReadPermission)) {
      const unlisted = await readEntities(database.knex, 'unlisted');
      const archived = new Set(await this.archived(credentials, unlisted));
      return {
        exceptEntityRefs: [INSTALLATION, ...refsOf(unlisted)].filter(
          entityRef => !archived.has(entityRef),
        ),
      };
    }
    const stored = await readEntities(database.knex);
    const listed = await access.visible(
      credentials,
      stored.filter(({ listing }) => listing),
      driftJournalReadPermission,
    );
    const others = stored.filter(({ listing }) => !listing);
    return {
      entityRefs: [
        ...refsOf(listed),
        ...(await this.archived(credentials, others)),
      ],
    };
  }

  /** What no entity guards any longer is for its last owner, the admins and the auditors. */
  private async archived(
    credentials: BackstageCredentials,
    candidates: StoredEntity[],
  ): Promise<string[]> {
    const { access } = this.services;
    const caller = await access.caller(credentials);
    const readsAll = caller.isAdmin || caller.isAuditor;
    const entityRefs = refsOf(
      candidates.filter(
        ({ owner = '' }) => readsAll || isAmong(caller, [owner]),
      ),
    );
    if (!readsAll && !entityRefs.length) return [];
    if (!(await access.policy.has(credentials, driftJournalArchivePermission)))
      return [];
    const present = new Set(await access.inCatalog(entityRefs));
    const gone = entityRefs.filter(entityRef => !present.has(entityRef));
    return readsAll ? [INSTALLATION, ...gone] : gone;
  }
}
