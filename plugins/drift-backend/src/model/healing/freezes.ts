import type { Config } from '@backstage/config';
import { rfc3339Time } from 'backstage-plugin-drift-common';
import { messageOf } from 'backstage-plugin-drift-engine';
import { CronExpressionParser } from 'cron-parser';
import { readDuration } from '../../util/durations';
import { type PlaceSelector, readPlaceSelector } from '../scopes/places';

/** A window in which nothing is healed. */
export interface Freeze extends PlaceSelector {
  name: string;
  isOn(now: string): boolean;
}

function readWindow(freeze: Config): Freeze['isOn'] {
  const schedule = freeze.getOptionalString('schedule');
  if (!schedule) {
    const [from, until] = ['from', 'until'].map(key => {
      const value = freeze.getOptional(key);
      if (!rfc3339Time.safeParse(value).success)
        throw new Error(`it needs a schedule, or ${key} as an RFC 3339 time`);
      return Date.parse(String(value));
    });
    if (until <= from) throw new Error('until must be later than from');
    return now => from <= Date.parse(now) && Date.parse(now) < until;
  }
  const durationMs = readDuration(freeze, 'duration');
  if (!durationMs) throw new Error('a schedule needs a duration');
  const tz = freeze.getOptionalString('timeZone') ?? 'UTC';
  const startAfter = (currentDate: number) =>
    CronExpressionParser.parse(schedule, { currentDate, tz }).next().getTime();
  // Throws now if the schedule is invalid.
  startAfter(0);
  return now => startAfter(Date.parse(now) - durationMs) <= Date.parse(now);
}

export function readFreeze(freeze: Config, index: number): Freeze {
  try {
    return {
      ...readPlaceSelector(freeze),
      name: freeze.getString('name'),
      isOn: readWindow(freeze),
    };
  } catch (error) {
    throw new Error(
      `Invalid drift.selfHeal.freezes[${index}]: ${messageOf(error)}`,
    );
  }
}
