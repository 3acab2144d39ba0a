import type { BackstageCredentials } from '@backstage/backend-plugin-api';
import {
  type EntityStatus,
  type EntitySummary,
  type Page,
  type UnassignedObject,
  driftUnassignedReadPermission,
  driftStatusReadPermission,
} from 'backstage-plugin-drift-common';
import { type Access, ownersOf } from '../access/Access';
import type { Database } from '../database/Database';
import {
  readClosedExceptions,
  readOpenExceptions,
} from '../database/exceptions';
import { readFindings } from '../database/findings';
import { readAllTargets, readEntityRefPage } from '../database/targets';
import { ExceptionRules } from '../exceptions/rules';
import { asOf } from '../exceptions/state';
import { readUnassigned } from '../database/unassigned';
import type { EntitiesQuery, PageQuery } from '../requests';
import type { Settings } from '../settings';
import { namesTargets } from '../sources/path/annotations';
import { type Clock, type StoredState, deriveEntityState } from './entityState';

const CLOSED_EXCEPTIONS_SHOWN = 20;
const ENTITIES_PER_READ = 200;

/** Answers pages from the database, never from a cluster. */
export class StatusService {
  constructor(
    private readonly database: Database,
    private readonly access: Access,
    private readonly settings: Settings,
  ) {}

  async get(
    credentials: BackstageCredentials,
    entityRef: string,
  ): Promise<EntityStatus> {
    const entity = await this.access.entity(
      credentials,
      entityRef,
      driftStatusReadPermission,
    );
    const rules = await ExceptionRules.load(this.access, credentials, entity);
    const stored = (await this.readStates([entityRef])).get(entityRef)!;
    const closed = await readClosedExceptions(
      this.database.knex,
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
    const clock = this.clock();
    return {
      entityRef,
      owner: ownersOf(entity)[0],
      configured: stored.targets.length > 0 || namesTargets(entity),
      ...deriveEntityState(stored, clock),
      exceptions: [...exceptions.values()].map(exception =>
        rules.present(asOf(exception, clock.now)),
      ),
      requestRefusal: rules.refusal('request'),
      maxExceptionDurationMs: this.settings.maxExceptionDurationMs,
    };
  }

  async list(
    credentials: BackstageCredentials,
    query: EntitiesQuery,
  ): Promise<Page<EntitySummary>> {
    const items: EntitySummary[] = [];
    let after = query.cursor ?? '';
    while (items.length <= query.limit) {
      const entityRefs = await readEntityRefPage(this.database.knex, {
        after,
        limit: ENTITIES_PER_READ,
      });
      items.push(...(await this.summarize(credentials, entityRefs, query)));
      if (entityRefs.length < ENTITIES_PER_READ) break;
      after = entityRefs.at(-1)!;
    }
    const page = items.slice(0, query.limit);
    return {
      items: page,
      nextCursor:
        items.length > query.limit ? page.at(-1)?.entityRef : undefined,
    };
  }

  /** Unmanaged objects that no entity answers for. No entity guards them, so only admins see them. */
  async listUnassigned(
    credentials: BackstageCredentials,
    query: PageQuery,
  ): Promise<Page<UnassignedObject>> {
    await this.access.requireAdmin(credentials, driftUnassignedReadPermission);
    return readUnassigned(this.database.knex, query);
  }

  private async summarize(
    credentials: BackstageCredentials,
    entityRefs: string[],
    { owner, sync, health }: EntitiesQuery,
  ): Promise<EntitySummary[]> {
    const entities = await this.access.entities(
      credentials,
      entityRefs,
      driftStatusReadPermission,
    );
    const states = await this.readStates(entityRefs);
    const clock = this.clock();
    const passes = (
      wanted: string[] | undefined,
      ...values: Array<string | undefined>
    ) => !wanted || wanted.some(value => values.includes(value));
    return entityRefs.flatMap((entityRef, index) => {
      const entity = entities[index];
      if (!entity || !passes(owner, ...ownersOf(entity))) return [];
      const { targets, findings, ...summary } = deriveEntityState(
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

  private readStates(entityRefs: string[]): Promise<Map<string, StoredState>> {
    return this.database.snapshot(async tx => {
      const states = new Map<string, StoredState>(
        entityRefs.map(ref => [
          ref,
          { targets: [], findings: [], exceptions: [] },
        ]),
      );
      for (const target of await readAllTargets(tx, entityRefs))
        states.get(target.entityRef)?.targets.push(target);
      for (const finding of await readFindings(tx, entityRefs))
        states.get(finding.entityRef)?.findings.push(finding);
      for (const open of await readOpenExceptions(tx, entityRefs))
        states.get(open.entityRef)?.exceptions.push(open);
      return states;
    });
  }

  private clock(): Clock {
    return {
      now: new Date().toISOString(),
      staleAfterMs: this.settings.staleAfterMs,
    };
  }
}
