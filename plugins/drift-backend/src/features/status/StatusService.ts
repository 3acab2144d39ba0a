import type { BackstageCredentials } from '@backstage/backend-plugin-api';
import type { Entity } from '@backstage/catalog-model';
import { NotAllowedError, NotFoundError } from '@backstage/errors';
import type { Parsed } from 'backstage-plugin-drift-common';
import {
  type EntityStatus,
  type EntitySummary,
  type Page,
  type Target,
  driftStatusReadPermission,
} from 'backstage-plugin-drift-common';
import { readChanges } from '../../database/changes';
import type { Database } from '../../database/Database';
import { readClosedExceptions } from '../../database/exceptions';
import { readGuards } from '../../database/guards';
import { readHolds } from '../../database/holds';
import { readStates } from '../../database/states';
import { actionRefusal } from '../../model/access/actions';
import type { Deployers } from '../../model/Deployers';
import { describeGuards } from '../../model/guard/state';
import { ownersOf } from '../../model/listing';
import type { Settings } from '../../model/settings';
import {
  type CurrentEntity,
  toCurrentEntity,
} from '../../model/status/currentEntity';
import type { Access } from '../../services/access/Access';
import type { CallerRulesLoader } from '../../services/access/CallerRulesLoader';
import { userRefOf } from '../../services/access/credentials';
import { presentException } from '../../services/access/presentException';
import type { ValueReaders } from '../../services/access/ValueReaders';
import type { Viewers } from '../../services/access/Viewers';
import type { ChangePresenter } from '../../services/ChangePresenter';
import type { Fleet, FleetMember } from '../../services/Fleet';
import { passes } from '../../util/lists';
import { shareReads } from '../../util/shareReads';
import { namesTargets } from '../../watch/path/annotations';
import { withOffers } from './offers';

type EntitiesQuery = Parsed<'listEntities', 'query'>;

const CLOSED_EXCEPTIONS_SHOWN = 20;
const LOST_FIELDS_SHOWN = 50;
const ENTITIES_PER_READ = 200;

export interface StatusServices {
  access: Access;
  changePresenter: ChangePresenter;
  database: Database;
  deployers: Deployers;
  fleet: Fleet;
  callerRules: CallerRulesLoader;
  settings: Settings;
  values: ValueReaders;
  viewers: Viewers;
}

/** Answers pages from the database, never from a cluster. */
export class StatusService {
  private readonly readState = shareReads(async entityRefs => {
    const states = await readStates(this.services.database, entityRefs);
    return [...states.values()];
  });

  constructor(private readonly services: StatusServices) {}

  async get(
    credentials: BackstageCredentials,
    entityRef: string,
  ): Promise<EntityStatus> {
    const { database, callerRules, deployers, settings, values } =
      this.services;
    const [entity, rulesFor, filter] = await Promise.all([
      this.admit(credentials, entityRef),
      callerRules.prepare(credentials, [entityRef]),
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
    const current = toCurrentEntity(entityRef, stored, settings, now);
    const holds = stored.exceptions.length
      ? await readHolds(database.knex, [entityRef])
      : [];
    const status: EntityStatus = {
      entityRef,
      owner: ownersOf(entity)[0],
      configured: stored.targets.length > 0 || namesTargets(entity),
      ...current.state,
      targets: await this.withGuards(current),
      exceptions: await Promise.all(
        [...exceptions.values()].map(one =>
          presentException(this.services, one, {
            rules,
            entity: current,
            holds,
          }),
        ),
      ),
      lostHotfixes: await this.lostHotfixes(credentials, entityRef),
      requestRefusal: rules.requestRefusal(),
      breakGlassRefusal: rules.breakGlassRefusal(),
      mayNote: !actionRefusal(rules, 'note'),
      maxExceptionDurationMs: settings.maxExceptionDurationMs,
      maxPauseDurationMs: settings.maxPauseDurationMs,
    };
    return filter.status(
      await withOffers(
        database.knex,
        { selfHeal: settings.selfHeal, deployers },
        status,
        {
          entity: current,
          rules,
        },
      ),
    );
  }

  async list(
    credentials: BackstageCredentials,
    query: EntitiesQuery,
  ): Promise<Page<EntitySummary>> {
    const wanted = (await this.services.fleet.read()).filter(
      ({ entityRef, sync, health }) =>
        entityRef > (query.cursor ?? '') &&
        passes(query.sync, sync) &&
        passes(query.health, health),
    );
    const items: EntitySummary[] = [];
    while (wanted.length && items.length <= query.limit) {
      const batch = wanted.splice(0, ENTITIES_PER_READ);
      items.push(...(await this.summarize(credentials, batch, query)));
    }
    const page = items.slice(0, query.limit);
    return {
      items: await this.services.values.summaries(credentials, page),
      nextCursor:
        items.length > query.limit ? page.at(-1)?.entityRef : undefined,
    };
  }

  private async withGuards(entity: CurrentEntity): Promise<Target[]> {
    const { database, settings } = this.services;
    const { targets } = entity.state;
    if (!settings.guard.rules.length) return targets;
    const states = await readGuards(database.knex);
    const guards = describeGuards(entity, states, settings);
    return targets.map(one => ({ ...one, guard: guards.get(one.name) }));
  }

  private async lostHotfixes(
    credentials: BackstageCredentials,
    entityRef: string,
  ) {
    const { changePresenter, database } = this.services;
    const { items } = await readChanges(
      database.knex,
      { entityRefs: [entityRef], isOnCard: true },
      { limit: LOST_FIELDS_SHOWN },
    );
    return changePresenter.offer(credentials, items);
  }

  /** A read starts a user's signals for the entity, and a refusal ends them. */
  private async admit(
    credentials: BackstageCredentials,
    entityRef: string,
  ): Promise<Entity> {
    const { access, viewers } = this.services;
    const userRef = userRefOf(credentials);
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
    members: FleetMember[],
    { owner }: EntitiesQuery,
  ): Promise<EntitySummary[]> {
    const entities = await this.services.access.entities(
      credentials,
      members.map(({ entityRef }) => entityRef),
      driftStatusReadPermission,
    );
    return members.flatMap((member, index) => {
      const entity = entities[index];
      if (!entity || !passes(owner, ...ownersOf(entity))) return [];
      const { targets, findings, recurring, ...listed } = member;
      const { owners, system, title, ...summary } = listed;
      return { ...summary, owner: ownersOf(entity)[0] };
    });
  }
}
