import { z } from 'zod';
import type { Change, PeriodReport, Restoration } from '../types/changes';
import type { Page } from '../types/status';
import type { Adoption } from '../types/writes';
import {
  anyOf,
  entityRef,
  exportFormat,
  idPageQuery,
  period,
  requiredText,
  rfc3339Time,
  string,
  write,
} from './fields';
import { answer } from './operation';

const changeFilters = z.object({
  entityRef: entityRef('component').optional(),
  team: anyOf(entityRef('group')),
  environment: anyOf(string),
  cluster: anyOf(string),
  namespace: anyOf(string),
  ...period,
});

export const changeOperations = {
  listChanges: {
    method: 'get',
    path: '/changes',
    summary: 'List the changes open at any time in a period, newest first',
    query: changeFilters.extend(idPageQuery.shape),
    answer: answer<Page<Change>>(),
  },
  exportChanges: {
    method: 'get',
    path: '/changes/export',
    summary: 'Export changes, one row for each',
    query: changeFilters.extend({ format: exportFormat }),
    isFile: true,
    answer: answer<Page<Change>>(),
  },
  getPeriodReport: {
    method: 'get',
    path: '/changes/report',
    summary: 'Report on a period, by default the last 30 days',
    query: changeFilters,
    answer: answer<PeriodReport>(),
  },
  restoreChange: {
    method: 'post',
    path: '/changes/{id}/restore',
    summary: 'Break glass, and write a lost edit again',
    byPerson: true,
    body: z.strictObject({ reason: requiredText, expiresAt: rfc3339Time }),
    answer: answer<Restoration>(),
  },
  adoptChange: {
    method: 'post',
    path: '/changes/{id}/adopt',
    summary: 'Adopt a lost edit into Git',
    byPerson: true,
    body: write,
    answer: answer<Adoption>(),
  },
  dismissChange: {
    method: 'post',
    path: '/changes/{id}/dismiss',
    summary: 'Take a lost edit off the card',
    byPerson: true,
    answer: answer<Record<string, never>>(),
  },
} as const;
