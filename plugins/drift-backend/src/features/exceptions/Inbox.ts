import type { BackstageCredentials } from '@backstage/backend-plugin-api';
import {
  type DriftException,
  type InboxView,
  type Page,
  OPEN_STATES,
  driftStatusReadPermission,
} from 'backstage-plugin-drift-common';
import {
  type ExceptionFilter,
  cursorOf,
  readExceptions,
} from '../../database/exceptions';
import { expireAllDue } from '../../database/exceptionSteps';
import type { CallerRules } from '../../model/access/CallerRules';
import type { StoredException } from '../../model/exceptions/exception';
import type { CallerRulesLoader } from '../../services/access/CallerRulesLoader';
import { userRefOf } from '../../services/access/credentials';
import { DAY_MS, shift } from '../../util/durations';
import { type PresentingServices, presentExceptions } from './presenting';
import type { ExceptionsQuery } from './requests';

const ROWS_PER_READ = 200;
const ENDING_SOON_MS = 7 * DAY_MS;

interface View {
  filter: ExceptionFilter;
  /** Narrows what the database cannot. */
  keeps?(exception: StoredException, rules: CallerRules): boolean;
}

function viewsOf(userRef: string, now: string): Record<InboxView, View> {
  const awaits =
    (action: 'approve' | 'review'): View['keeps'] =>
    (exception, rules) =>
      !rules.refusal(action, exception) &&
      !rules.conflict(action, exception, now);
  return {
    waiting: { filter: { states: ['pending'] }, keeps: awaits('approve') },
    mine: { filter: { requestedBy: userRef } },
    ending: {
      filter: { states: ['approved'], endsBy: shift(now, ENDING_SOON_MS) },
      keeps: (exception, rules) =>
        exception.requestedBy === userRef ||
        rules.isOwner ||
        rules.isApprover(exception),
    },
    review: { filter: { reviewDueBy: now }, keeps: awaits('review') },
  };
}

export interface InboxServices extends PresentingServices {
  callerRules: CallerRulesLoader;
}

/** Lists exceptions across the entities that the caller may see. */
export class Inbox {
  constructor(private readonly services: InboxServices) {}

  async list(
    credentials: BackstageCredentials,
    { view: name, entityRef, state, cursor, limit }: ExceptionsQuery,
  ): Promise<Page<DriftException>> {
    const { access } = this.services;
    if (entityRef)
      await access.entity(credentials, entityRef, driftStatusReadPermission);
    const views = await this.prepare(credentials);
    const { filter, keeps }: View = name ? views[name] : { filter: {} };
    const narrowed = {
      ...filter,
      entityRefs: entityRef ? [entityRef] : undefined,
      states:
        state?.filter(wanted => filter.states?.includes(wanted) ?? true) ??
        filter.states,
    };
    const page = [];
    let nextCursor: string | undefined;
    const view = { filter: narrowed, keeps };
    for await (const item of this.read(credentials, view, cursor)) {
      if (page.length === limit) {
        nextCursor = cursorOf(page[limit - 1].exception);
        break;
      }
      page.push(item);
    }
    return {
      items: await presentExceptions(this.services, credentials, page),
      nextCursor,
    };
  }

  /** Of the caller's own, only the open ones count. */
  async count(
    credentials: BackstageCredentials,
  ): Promise<Record<InboxView, number>> {
    const views = await this.prepare(credentials);
    views.mine.filter.states = OPEN_STATES;
    const counts = { waiting: 0, mine: 0, ending: 0, review: 0 };
    for (const name of Object.keys(counts) as InboxView[])
      for await (const _ of this.read(credentials, views[name])) counts[name]++;
    return counts;
  }

  private async prepare(credentials: BackstageCredentials) {
    const { database } = this.services;
    await expireAllDue(database);
    const now = new Date().toISOString();
    const userRef = userRefOf(credentials)?.toLowerCase() ?? 'a service';
    return viewsOf(userRef, now);
  }

  private async *read(
    credentials: BackstageCredentials,
    { filter, keeps }: View,
    start?: string,
  ) {
    const { access, database, callerRules } = this.services;
    for (let cursor = start; ;) {
      const batch = await readExceptions(database.knex, filter, {
        cursor,
        limit: ROWS_PER_READ,
      });
      if (!batch.length) return;
      const entities = await access.entities(
        credentials,
        [...new Set(batch.map(({ entityRef }) => entityRef))],
        driftStatusReadPermission,
      );
      const allRules = await callerRules.forEntities(
        credentials,
        entities.filter(entity => entity !== undefined),
      );
      for (const exception of batch) {
        const rules = allRules.get(exception.entityRef);
        if (rules && (keeps?.(exception, rules) ?? true))
          yield { exception, rules };
      }
      if (batch.length < ROWS_PER_READ) return;
      cursor = cursorOf(batch[ROWS_PER_READ - 1]);
    }
  }
}
