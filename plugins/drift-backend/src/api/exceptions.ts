import type { DriftException } from 'backstage-plugin-drift-common';
import type { ExceptionService } from '../features/exceptions/ExceptionService';
import type { Inbox } from '../features/exceptions/Inbox';
import type { Decision } from '../model/access/CallerRules';
import type { AuditedHandler, Handlers } from './handlers';

function describeAnswer(exception: DriftException) {
  const { id, entityRef, kind, state, expiresAt, breakGlass } = exception;
  return { exceptionId: id, entityRef, kind, state, expiresAt, breakGlass };
}

export function exceptionHandlers(exceptions: ExceptionService, inbox: Inbox) {
  const decide = (
    action: Decision,
  ): AuditedHandler<`${Decision}Exception`> => ({
    eventId: 'exception-decide',
    describeRequest: ({ params }) => ({
      actionType: action,
      exceptionId: params.id,
    }),
    describeAnswer,
    handle: ({ credentials, path: { id }, body }) =>
      exceptions.act(credentials, {
        id,
        action,
        comment: body.comment || undefined,
      }),
  });
  return {
    listExceptions: ({ credentials, query }) => inbox.list(credentials, query),
    countExceptions: ({ credentials }) => inbox.count(credentials),
    getException: ({ credentials, path }) =>
      exceptions.get(credentials, path.id),
    listHandOverChoices: async ({ credentials, path }) => ({
      items: await exceptions.choices(credentials, path.entityRef),
    }),
    previewException: ({ credentials, body }) =>
      exceptions.preview(credentials, body),
    requestException: {
      eventId: 'exception-request',
      describeAnswer,
      handle: ({ credentials, body }) => exceptions.request(credentials, body),
    },
    approveException: decide('approve'),
    rejectException: decide('reject'),
    withdrawException: decide('withdraw'),
    revokeException: decide('revoke'),
    reviewException: decide('review'),
  } satisfies Partial<Handlers>;
}
