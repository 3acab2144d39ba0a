import { z } from 'zod';
import {
  anyOf,
  cursor,
  entityRef,
  pageQuery,
  requiredText,
  string,
  time,
} from '../http/requests';

const SHORTEST_REDACTION = 4;
// Times are compared as text, in which a later year would sort first.
const LAST_MOMENT = Date.parse('9999-12-31T23:59:59.999Z');

/** A date alone stands for that whole day in UTC. */
const bound = (timeOfDay: string) =>
  z
    .string()
    .transform(value => value.replace(/^\d{4}-\d\d-\d\d$/, `$&T${timeOfDay}Z`))
    .pipe(time)
    .transform(value =>
      new Date(Math.min(Date.parse(value), LAST_MOMENT)).toISOString(),
    )
    .optional();

const filters = {
  entityRef: entityRef('component').optional(),
  team: anyOf(entityRef('group')),
  person: anyOf(string),
  type: anyOf(string),
  findingId: string.optional(),
  from: bound('00:00:00'),
  to: bound('23:59:59.999'),
};

export const journalQuery = pageQuery.extend({
  ...filters,
  cursor: cursor(/^\d{1,15}$/),
});

export const exportQuery = z.object({
  ...filters,
  format: z.enum(['csv', 'json']).default('csv'),
});

export const redactionBody = z.object({
  entityRef: entityRef('component').optional(),
  value: string.refine(
    value => value.trim().length >= SHORTEST_REDACTION,
    `must have at least ${SHORTEST_REDACTION} characters`,
  ),
  reason: requiredText,
});

export type JournalFilters = Omit<z.output<typeof exportQuery>, 'format'>;
export type JournalQuery = z.output<typeof journalQuery>;
export type Redaction = z.output<typeof redactionBody>;
