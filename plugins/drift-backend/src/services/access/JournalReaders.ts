import type { BackstageCredentials } from '@backstage/backend-plugin-api';
import { InputError, NotFoundError } from '@backstage/errors';
import {
  driftJournalArchivePermission,
  driftJournalReadPermission,
} from 'backstage-plugin-drift-common';
import { type Database, INSTALLATION } from '../../database/Database';
import { type StoredEntity, readEntities } from '../../database/entities';
import { expireAllDue } from '../../database/exceptionSteps';
import type { JournalFilter } from '../../database/journalFilter';
import { isAmong } from '../../model/access/people';
import type { Access } from './Access';

const refsOf = (entities: StoredEntity[]) =>
  entities.map(({ entityRef }) => entityRef);

/** Decides whose past a caller may read, in the journal and in the changes. */
export class JournalReaders {
  constructor(
    private readonly services: { access: Access; database: Database },
  ) {}

  /** What a query asks for, as far as the caller may read it. */
  async filterFor(
    credentials: BackstageCredentials,
    {
      entityRef,
      team,
      from,
      to,
    }: { entityRef?: string; team?: string[]; from?: string; to?: string },
  ): Promise<
    Pick<
      JournalFilter,
      'entityRefs' | 'exceptEntityRefs' | 'teams' | 'from' | 'to'
    >
  > {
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
