import type { FleetPage, TrendPoint } from 'backstage-plugin-drift-common';
import { NO_HEALTH } from 'backstage-plugin-drift-common';
import { DateTime } from 'luxon';

/** Sums the matrix over whatever is not given. */
export function countIn(
  matrix: FleetPage['matrix'],
  sync?: string,
  health?: string,
): number {
  return matrix
    .filter(
      cell =>
        (!sync || cell.sync === sync) &&
        (!health || (cell.health ?? NO_HEALTH) === health),
    )
    .reduce((sum, cell) => sum + cell.count, 0);
}

export type TrendDay = Partial<TrendPoint> & { day: string };

/** Adds the days without a sample, so that the chart shows them as gaps. */
export function everyDay(trend: TrendPoint[]): TrendDay[] {
  if (trend.length === 0) return [];
  const byDay = new Map(trend.map(point => [point.day, point]));
  const [first, last] = [trend[0], trend[trend.length - 1]].map(({ day }) =>
    DateTime.fromISO(day, { zone: 'utc' }),
  );
  return Array.from(
    { length: last.diff(first, 'days').days + 1 },
    (_, days) => {
      const day = first.plus({ days }).toISODate() ?? '';
      return byDay.get(day) ?? { day };
    },
  );
}

export function dayLabel(day: string): string {
  return DateTime.fromISO(day).toLocaleString({
    month: 'short',
    day: 'numeric',
  });
}

export const TREND_SERIES = [
  { key: 'open', label: 'Open findings', tone: 'warning', dashes: undefined },
  { key: 'excepted', label: 'Excepted findings', tone: 'info', dashes: '6 3' },
  { key: 'unknown', label: 'Unknown targets', tone: 'neutral', dashes: '2 3' },
] as const;
