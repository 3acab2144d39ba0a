import { z } from 'zod';
import type { JournalEntry } from '../types/journal';
import type { Page } from '../types/status';
import {
  anyOf,
  cursor,
  driftLimits,
  entityRef,
  pageQuery,
  requiredText,
  rfc3339Time,
  string,
} from './fields';
import { answer } from './operation';

// Times are compared as text, in which a later year would sort first.
const LAST_MOMENT = Date.parse('9999-12-31T23:59:59.999Z');

/** A date alone stands for that whole day in UTC. */
const bound = (timeOfDay: string) =>
  z
    .string()
    .transform(value => value.replace(/^\d{4}-\d\d-\d\d$/, `$&T${timeOfDay}Z`))
    .pipe(rfc3339Time)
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

const journalQuery = pageQuery.extend({
  ...filters,
  cursor: cursor(/^\d{1,15}$/),
});

const exportQuery = z.object({
  ...filters,
  format: z.enum(['csv', 'json']).default('csv'),
});

const redactionBody = z.object({
  entityRef: entityRef('component').optional(),
  value: string.refine(
    value => value.trim().length >= driftLimits.shortestRedaction,
    `must have at least ${driftLimits.shortestRedaction} characters`,
  ),
  reason: requiredText,
});

export const journalOperations = {
  listJournal: {
    method: 'get',
    path: '/journal',
    summary: 'List journal entries, newest first',
    query: journalQuery,
    answer: answer<Page<JournalEntry>>(),
  },
  exportJournal: {
    method: 'get',
    path: '/journal/export',
    summary: 'Export the journal',
    query: exportQuery,
    isFile: true,
    answer: answer<Page<JournalEntry>>(),
  },
  redact: {
    method: 'post',
    path: '/journal/redactions',
    summary: 'Redact a leaked value',
    byPerson: true,
    body: redactionBody,
    answer: answer<{ entityRef?: string; entries: number }>(),
  },
} as const;
