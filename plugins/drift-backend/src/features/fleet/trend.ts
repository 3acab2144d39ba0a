import type { TrendPoint } from 'backstage-plugin-drift-common';
import type { Knex } from 'knex';
import { INSTALLATION } from '../../database/Database';
import type { TrendRow } from '../../database/trend';
import { readTrendBetween, replaceTrendDay } from '../../database/trend';
import { isOpenDrift } from '../../model/status/summary';
import type { FleetMember } from '../../services/Fleet';
import { DAY_MS, shift } from '../../util/durations';

const DAYS = 30;

type Sampled = Pick<FleetMember, 'entityRef' | 'targets' | 'findings'>;

const dayOf = (daysAgo: number, now = new Date()) =>
  shift(now.toISOString(), -daysAgo * DAY_MS).slice(0, 10);

/** One row that marks today as sampled, and one for each target that is not in sync. */
function sample(members: Sampled[], day = dayOf(0)): TrendRow[] {
  const rows = members
    .filter(({ targets }) => targets.some(({ sync }) => sync !== 'Synced'))
    .flatMap(({ entityRef, targets, findings }) =>
      targets
        .filter(({ sync }) => sync !== 'Synced')
        .map(({ name, sync }) => {
          const own = findings.filter(
            ({ target, type }) => target === name && type !== 'unmanaged',
          );
          const open = own.filter(isOpenDrift).length;
          const unknown = Number(sync === 'Unknown');
          const excepted = own.length - open;
          return {
            day,
            entity_ref: entityRef,
            target: name,
            open,
            excepted,
            unknown,
          };
        }),
    );
  const none = { open: 0, excepted: 0, unknown: 0 };
  return [{ day, entity_ref: INSTALLATION, target: '', ...none }, ...rows];
}

export function recordTrend(
  knex: Knex,
  members: Sampled[],
  now = new Date(),
): Promise<void> {
  return replaceTrendDay(
    knex,
    sample(members, dayOf(0, now)),
    dayOf(DAYS, now),
  );
}

/** The stored days of the members' targets, and today as it is now. */
export async function readTrend(
  knex: Knex,
  members: FleetMember[],
): Promise<TrendPoint[]> {
  const past = await readTrendBetween(knex, dayOf(DAYS), dayOf(0));
  const rows = [...past, ...sample(members)];
  const named = new Set(rows.map(row => row.entity_ref));
  const targets = new Map(
    members
      .filter(({ entityRef }) => named.has(entityRef))
      .map(member => [member.entityRef, member.targets]),
  );
  const days = new Map<string, TrendPoint>();
  for (const { day, ...row } of rows) {
    const point = days.get(day) ?? { day, open: 0, excepted: 0, unknown: 0 };
    days.set(day, point);
    if (!targets.get(row.entity_ref)?.some(({ name }) => name === row.target))
      continue;
    point.open += row.open;
    point.excepted += row.excepted;
    point.unknown += row.unknown;
  }
  return [...days.values()];
}
