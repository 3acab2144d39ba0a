import { z } from 'zod';
import type { JournalEntry } from '../types/journal';
import type { Page } from '../types/status';
import {
  anyOf,
  driftLimits,
  entityRef,
  exportFormat,
  idPageQuery,
  period,
  requiredText,
  string,
} from './fields';
import { answer } from './operation';

const filters = {
  entityRef: entityRef('component').optional(),
  team: anyOf(entityRef('group')),
  person: anyOf(string),
  type: anyOf(string),
  findingId: string.optional(),
  ...period,
};

const journalQuery = idPageQuery.extend(filters);

const exportQuery = z.object({
  ...filters,
  format: exportFormat,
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
