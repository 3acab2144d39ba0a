import {
  ConflictError,
  NotAllowedError,
  NotFoundError,
} from '@backstage/errors';
import { driftStatusReadPermission } from 'backstage-plugin-drift-common';
import type { Knex } from 'knex';
import { readChanges, readLatestChange } from '../../database/changes';
import { readEntityOfFinding, readFindings } from '../../database/findings';
import { readWrites } from '../../database/writes';
import {
  type Action,
  actionRefusal,
  undoActionFor,
} from '../../model/access/actions';
import { type StoredChange, editIdOf } from '../../model/changes/change';
import { noSuchFinding } from '../../model/errors';
import type { StoredFinding } from '../../model/finding';
import type { StoredWrite } from '../../model/write';
import type { Access } from './Access';
import type { CallerRulesLoader } from './CallerRulesLoader';
import type { UserCredentials } from './credentials';

const MOST_FIELDS_OF_AN_EDIT = 5000;

/** Lets an entity's owners and the admins act on it, and throws for anyone else. */
export class EntityAuthorizer {
  constructor(
    private readonly access: Access,
    private readonly callerRules: CallerRulesLoader,
    private readonly knex: Knex,
  ) {}

  /** `hidden` is for a caller who has not named the entity. */
  async toEntity(
    credentials: UserCredentials,
    entityRef: string,
    action: Action,
    hidden?: NotFoundError,
  ): Promise<void> {
    const entity = await this.access.entity(
      credentials,
      entityRef,
      driftStatusReadPermission,
      hidden,
    );
    const refusal = actionRefusal(
      await this.callerRules.forEntity(credentials, entity),
      action,
    );
    if (refusal) throw new NotAllowedError(refusal);
  }

  /** Gives the entity that has, or lately had, the finding. */
  async toEntityOf(
    credentials: UserCredentials,
    findingId: string,
    action: Action,
  ): Promise<string> {
    const entityRef = await readEntityOfFinding(this.knex, findingId);
    if (!entityRef) throw noSuchFinding();
    await this.toEntity(credentials, entityRef, action, noSuchFinding());
    return entityRef;
  }

  async toFinding(
    credentials: UserCredentials,
    findingId: string,
    action: Action,
  ): Promise<StoredFinding> {
    const entityRef = await this.toEntityOf(credentials, findingId, action);
    const findings = await readFindings(this.knex, [entityRef]);
    const finding = findings.find(({ id }) => id === findingId);
    if (!finding) throw new NotFoundError('The finding has been resolved');
    return finding;
  }

  /** Findings of an entity, all of which must still be there. */
  async toFindings(
    credentials: UserCredentials,
    { entityRef, findingIds }: { entityRef: string; findingIds: string[] },
    action: Action,
  ): Promise<StoredFinding[]> {
    await this.toEntity(credentials, entityRef, action);
    const stored = await readFindings(this.knex, [entityRef]);
    return [...new Set(findingIds)].map(wanted => {
      const finding = stored.find(({ id }) => id === wanted);
      if (!finding)
        throw new NotFoundError('One of the findings has been resolved');
      return finding;
    });
  }

  /** Gives the lost change, and then the other lost fields of its edit. */
  async toLostEdit(
    credentials: UserCredentials,
    changeId: string,
    action: Action,
  ): Promise<StoredChange[]> {
    const missing = new NotFoundError('There is no change with this id');
    const change = /^\d{1,15}$/.test(changeId)
      ? await readLatestChange(this.knex, { ids: [changeId] })
      : undefined;
    if (!change) throw missing;
    const { id, entityRef, seenAt, ending } = change;
    await this.toEntity(credentials, entityRef, action, missing);
    if (!ending?.lost) throw new ConflictError('This change is no lost hotfix');
    const { items } = await readChanges(
      this.knex,
      { entityRefs: [entityRef], seenAt },
      { limit: MOST_FIELDS_OF_AN_EDIT },
    );
    const others = items.filter(
      one =>
        one.id !== id && one.ending?.lost && editIdOf(one) === editIdOf(change),
    );
    return [change, ...others];
  }

  async toUndo(
    credentials: UserCredentials,
    writeId: string,
  ): Promise<StoredWrite> {
    const missing = new NotFoundError('There is no such write');
    const [write] = /^[0-9a-f-]{36}$/.test(writeId)
      ? await readWrites(this.knex, { ids: [writeId] })
      : [];
    if (!write) throw missing;
    await this.toEntity(
      credentials,
      write.entityRef,
      undoActionFor(write),
      missing,
    );
    return write;
  }
}
