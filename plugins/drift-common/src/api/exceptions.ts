import { z } from 'zod';
import { isPathPattern } from '../fieldPatterns';
import { isPeoplesTool } from '../managers';
import type {
  DriftException,
  ExceptionPreview,
  HandOverChoice,
  InboxView,
} from '../types/exceptions';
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
  text,
} from './fields';
import { answer, ENTITY_PATH } from './operation';

const word = string.trim().min(1, 'must not be empty').max(253);

/** A form sends an empty field as an empty string. */
const optional = <Schema extends z.ZodType>(schema: Schema) =>
  z.preprocess(
    (value: z.input<Schema> | '' | null | undefined) =>
      value === '' || value === null ? undefined : value,
    schema.optional(),
  );

const handOver = z.strictObject({
  target: word,
  manager: word.refine(name => !isPeoplesTool(name), {
    error: ({ input }) =>
      `must name a controller, but ${input} is a tool that people edit with`,
  }),
  kind: word.regex(/^\w+$/, 'must be one kind, such as Deployment'),
  namespace: optional(word.regex(/^[a-z0-9-]+$/, 'must be one namespace')),
  name: optional(
    word.regex(/^[^*]*\*?[^*]*$/, 'must have at most one * in it'),
  ),
  path: optional(
    text.refine(
      isPathPattern,
      'must be a path such as spec.replicas or webhooks[*].clientConfig.caBundle',
    ),
  ),
});

const terms = z.object({
  entityRef: entityRef('component'),
  reason: requiredText,
  expiresAt: rfc3339Time,
  ticketUrl: optional(
    text.pipe(z.url({ protocol: /^https?$/, error: 'must be an http(s) URL' })),
  ),
  renews: optional(string).describe(
    'The approved or expired exception that this one follows. If a value has changed since, it is a new request.',
  ),
});

const noBreakGlass = z.literal(false, 'is only for a pause').optional();

const { mostFindingsPerException } = driftLimits;

const findingIds = z
  .array(string)
  .min(1, 'must name a finding')
  .max(
    mostFindingsPerException,
    `must name at most ${mostFindingsPerException} findings`,
  );

const acceptValue = terms.extend({
  kind: z.literal('accept-value').optional(),
  findingIds,
  seen: z
    .record(string, string)
    .optional()
    .describe(
      "Each finding's changedAt as the requester saw it. A later value is refused.",
    ),
  breakGlass: noBreakGlass,
});

const exceptionRequest = z
  .discriminatedUnion(
    'kind',
    [
      acceptValue,
      terms.extend({
        kind: z.literal('hand-over'),
        handOver,
        breakGlass: noBreakGlass,
      }),
      terms.extend({
        kind: z.literal('pause'),
        target: word,
        breakGlass: z
          .boolean()
          .optional()
          .describe(
            'Puts it in force at once. An approver reviews it afterwards.',
          ),
      }),
    ],
    'must be accept-value, hand-over or pause',
  )
  .refine(({ breakGlass, renews }) => !(breakGlass && renews), {
    path: ['renews'],
    error: 'a renewal needs an approval, not break-glass',
  });

const previewRequest = z
  .object({
    entityRef: entityRef('component'),
    findingIds: findingIds.optional(),
    handOver: handOver.optional(),
    target: word.optional().describe('For a pause'),
  })
  .refine(
    body =>
      [body.findingIds, body.handOver, body.target].filter(Boolean).length ===
      1,
    'must have one of findingIds, handOver and target',
  );

const decision = {
  method: 'post',
  byPerson: true,
  body: z.object({ comment: text.nullish() }),
  answer: answer<DriftException>(),
} as const;

const exceptionsQuery = pageQuery.extend({
  cursor: cursor(/^[\dT:.Z-]+_[\da-f-]+$/),
  view: z.enum(['waiting', 'mine', 'ending', 'review']).optional(),
  entityRef: entityRef('component').optional(),
  state: anyOf(
    z.enum([
      'pending',
      'approved',
      'rejected',
      'withdrawn',
      'lapsed',
      'revoked',
      'expired',
      'resolved',
    ]),
  ),
});

export const exceptionOperations = {
  listExceptions: {
    method: 'get',
    path: '/exceptions',
    summary: 'List exceptions',
    query: exceptionsQuery,
    answer: answer<Page<DriftException>>(),
  },
  countExceptions: {
    method: 'get',
    path: '/exceptions/counts',
    summary: 'Count the inbox',
    answer: answer<Record<InboxView, number>>(),
  },
  getException: {
    method: 'get',
    path: '/exceptions/{id}',
    summary: 'Read an exception',
    answer: answer<DriftException>(),
  },
  listHandOverChoices: {
    method: 'get',
    path: `${ENTITY_PATH}/hand-over-choices`,
    summary: 'List what a hand-over can name',
    answer: answer<{ items: HandOverChoice[] }>(),
  },
  previewException: {
    method: 'post',
    path: '/exceptions/preview',
    summary: 'Preview a request',
    body: previewRequest,
    answer: answer<ExceptionPreview>(),
  },
  requestException: {
    method: 'post',
    path: '/exceptions',
    summary: 'Request an exception',
    byPerson: true,
    body: exceptionRequest,
    status: 201,
    answer: answer<DriftException>(),
  },
  approveException: {
    ...decision,
    path: '/exceptions/{id}/approve',
    summary: 'Approve an exception',
  },
  rejectException: {
    ...decision,
    path: '/exceptions/{id}/reject',
    summary: 'Reject an exception',
  },
  withdrawException: {
    ...decision,
    path: '/exceptions/{id}/withdraw',
    summary: 'Withdraw a request, unless it has been decided',
  },
  revokeException: {
    ...decision,
    path: '/exceptions/{id}/revoke',
    summary: 'Revoke an exception, or withdraw a request',
  },
  reviewException: {
    ...decision,
    path: '/exceptions/{id}/review',
    summary: 'Review an exception',
  },
} as const;
