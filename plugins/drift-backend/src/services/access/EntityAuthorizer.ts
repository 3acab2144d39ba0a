import { NotAllowedError, NotFoundError } from '@backstage/errors';
import { driftStatusReadPermission } from 'backstage-plugin-drift-common';
import type { Knex } from 'knex';
import { readEntityOfFinding, readFindings } from '../../database/findings';
import { readWrites } from '../../database/writes';
import {
  type Action,
  actionRefusal,
  undoActionFor,
} from '../../model/access/actions';
import { noSuchFinding } from '../../model/errors';
import type { StoredFinding } from '../../model/finding';
import type { StoredWrite } from '../../model/write';
import type { Access } from './Access';
import type { CallerRulesLoader } from './CallerRulesLoader';
import type { UserCredentials } from './credentials';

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

  async toUndo(
    credentials: UserCredentials,
    writeId: string,
  ): Promise<StoredWrite> {
    const missing = new NotFoundError('There is no write with this id');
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
