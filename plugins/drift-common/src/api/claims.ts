import { z } from 'zod';
import type { Claim } from '../types/claims';
import type { Page } from '../types/status';
import { anyOf, offsetQuery, text } from './fields';
import { answer } from './operation';

const decision = {
  method: 'post',
  byPerson: true,
  body: z.object({ comment: text.optional() }),
  answer: answer<Claim>(),
} as const;

export const claimOperations = {
  listClaims: {
    method: 'get',
    path: '/claims',
    summary: 'List claims on namespaces',
    query: offsetQuery.extend({
      state: anyOf(z.enum(['waiting', 'confirmed', 'refused'])),
    }),
    answer: answer<Page<Claim>>(),
  },
  confirmClaim: {
    ...decision,
    path: '/claims/{id}/confirm',
    summary: 'Confirm a claim',
  },
  refuseClaim: {
    ...decision,
    path: '/claims/{id}/refuse',
    summary: 'Refuse a claim',
  },
} as const;
