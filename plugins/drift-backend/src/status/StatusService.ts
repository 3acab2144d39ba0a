import type { BackstageCredentials } from '@backstage/backend-plugin-api';
import type { Entity } from '@backstage/catalog-model';
import { NotAllowedError, NotFoundError } from '@backstage/errors';
import {
  type EntityStatus,
  type EntitySummary,
  type Page,
  type UnassignedObject,
  driftStatusReadPermission,
  driftUnassignedReadPermission,
} from 'backstage-plugin-drift-common';
import { ownersOf } from '../access/Directory';
import type { Core } from '../Core';
import { readClosedExceptions } from '../database/exceptions';
import { readEntityRefPage } from '../database/targets';
import { readUnassigned } from '../database/unassigned';
import { asOf } from '../exceptions/state';
import type { PageQuery } from '../http/requests';
import { shareReads } from '../shareReads';
import { namesTargets } from '../sources/path/annotations';
import { actionRefusal } from '../writes/admission';
import { withOffers } from '../writes/offers';
import { deriveEntityState } from './entityState';
import { readStates } from './readStates';
import { type EntitiesQuery, passes } from './requests';

const CLOSED_EXCEPTIONS_SHOWN = 20;
const ENTITIES_PER_READ = 200;

/** Answers pages from the database, never from a cluster. */
export class StatusService {
  private readonly readState = shareReads(async entityRefs => {
    const states = await readStates(this.core.database, entityRefs);
    return [...states.values()];
  });

  constructor(private readonly core: Core) {}

  async get(
    credentials: BackstageCredentials,
    entityRef: string,
  ): Promise<EntityStatus> {
    const { database, rulebook, settings, values } = this.core;
    const [entity, rulesFor, filter] = await Promise.all([
      this.admit(credentials, entityRef),
      rulebook.prepare(credentials, [entityRef]),
      values.filter(credentials, entityRef),
    ]);
    const rules = rulesFor(entity);
    const stored = await this.readState(entityRef);
    const closed = await readClosedExceptions(
      database.knex,
      entityRef,
      CLOSED_EXCEPTIONS_SHOWN,
    );
    // One that closed between the two reads is in both.
    const exceptions = new Map(
      [...stored.exceptions, ...closed].map(exception => [
        exception.id,
        exception,
      ]),
    );
    const now = new Date().toISOString();
    const status: EntityStatus = {
      entityRef,
      owner: ownersOf(entity)[0],
      configured: stored.targets.length > 0 || namesTargets(entity),
      ...deriveEntityState(stored, { ...settings, now }),
      exceptions: [...exceptions.values()].map(exception =>
        rules.present(asOf(exception, now), stored.findings, now),
      ),
      requestRefusal: rules.requestRefusal(),
      breakGlassRefusal: rules.breakGlassRefusal(),
      mayNote: !actionRefusal(rules, 'note'),
      maxExceptionDurationMs: settings.maxExceptionDurationMs,
      maxPauseDurationMs: settings.maxPauseDurationMs,
    };
    return filter.status(
      await withOffers(this.core, status, { stored, rules }),
    );
  }

  async list(
    credentials: BackstageCredentials,
    query: EntitiesQuery,
  ): Promise<Page<EntitySummary>> {
    const items: EntitySummary[] = [];
    let after = query.cursor ?? '';
    while (items.length <= query.limit) {
      const entityRefs = await readEntityRefPage(this.core.database.knex, {
        after,
        limit: ENTITIES_PER_READ,
      });
      items.push(...(await this.summarize(credentials, entityRefs, query)));
      if (entityRefs.length < ENTITIES_PER_READ) break;
      after = entityRefs.at(-1)!;
    }
    const page = items.slice(0, query.limit);
    return {
      items: await this.core.values.summaries(credentials, page),
      nextCursor:
        items.length > query.limit ? page.at(-1)?.entityRef : undefined,
    };
  }

  /** Unmanaged objects that no entity answers for. No entity guards them, so only admins see them. */
  async listUnassigned(
    credentials: BackstageCredentials,
    query: PageQuery,
  ): Promise<Page<UnassignedObject>> {
    const { access, database } = this.core;
    await access.requireAdmin(credentials, driftUnassignedReadPermission);
    return readUnassigned(database.knex, query);
  }

  /** A read starts a user's signals for the entity, and a refusal ends them. */
  private async admit(
    credentials: BackstageCredentials,
    entityRef: string,
  ): Promise<Entity> {
    const { access, auth, viewers } = this.core;
    const userRef =
      auth.isPrincipal(credentials, 'user') &&
      credentials.principal.userEntityRef;
    try {
      const permission = driftStatusReadPermission;
      const entity = await access.entity(credentials, entityRef, permission);
      if (userRef) await viewers.admit(entityRef, userRef);
      return entity;
    } catch (error) {
      const isRefusal =
        error instanceof NotFoundError || error instanceof NotAllowedError;
      if (userRef && isRefusal) await viewers.dismiss(entityRef, userRef);
      throw error;
    }
  }

  private async summarize(
    credentials: BackstageCredentials,
    entityRefs: string[],
    { owner, sync, health }: EntitiesQuery,
  ): Promise<EntitySummary[]> {
    const { access, database, settings } = this.core;
    const entities = await access.entities(
      credentials,
      entityRefs,
      driftStatusReadPermission,
    );
    const states = await readStates(database, entityRefs);
    const clock = { ...settings, now: new Date().toISOString() };
    return entityRefs.flatMap((entityRef, index) => {
      const entity = entities[index];
      if (!entity || !passes(owner, ...ownersOf(entity))) return [];
      const { targets, findings, recurring, ...summary } = deriveEntityState(
        states.get(entityRef)!,
        clock,
      );
      const isWanted =
        passes(sync, summary.sync) && passes(health, summary.health);
      return isWanted
        ? { entityRef, owner: ownersOf(entity)[0], ...summary }
        : [];
    });
  }
}
