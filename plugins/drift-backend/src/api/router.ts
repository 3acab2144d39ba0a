import type {
  AuditorService,
  HttpAuthService,
} from '@backstage/backend-plugin-api';
import { stringifyEntityRef } from '@backstage/catalog-model';
import { InputError } from '@backstage/errors';
import {
  type Operation,
  type OperationId,
  driftOperations,
  ENTITY_PATH,
} from 'backstage-plugin-drift-common';
import type { Request, Response, Router } from 'express';
import createRouter from 'express-promise-router';
import { parse } from '../util/parse';
import type { AuditedHandler, Call, Handlers } from './handlers';
import { jsonBody, readBody } from './readBody';

type AnyHandler = Partial<AuditedHandler<OperationId>> &
  Pick<AuditedHandler<OperationId>, 'handle'>;

function requireJson(request: Request): void {
  if (
    request.is('application/json') === false &&
    request.get('Content-Length') !== '0'
  )
    throw new InputError('Send the body with Content-Type: application/json');
}

/** Serves each operation of the API's description. */
export function routerOf(
  handlers: Handlers,
  { auditor, httpAuth }: { auditor: AuditorService; httpAuth: HttpAuthService },
): Router {
  async function answer(
    operation: Operation,
    { handle, needsJson }: AnyHandler,
    request: Request,
    response: Response,
  ) {
    const { byPerson, params, query, body, path } = operation;
    const credentials = await httpAuth.credentials(request, {
      allow: byPerson ? ['user'] : ['user', 'service'],
    });
    if (needsJson) requireJson(request);
    if (params) parse(params, request.params);
    const { kind, namespace, name } = request.params;
    return handle({
      credentials,
      path: {
        ...request.params,
        ...(path.startsWith(ENTITY_PATH) && {
          entityRef: stringifyEntityRef({ kind, namespace, name }),
        }),
      },
      query: query && parse(query, request.query),
      body: body && parse(body, request.body),
      readUpload: limit => readBody(request, response, limit),
      response,
    } as Call<OperationId>);
  }

  const router = createRouter();
  for (const [id, operation] of Object.entries<Operation>(driftOperations)) {
    const given = handlers[id as OperationId];
    const handler = (
      typeof given === 'function' ? { handle: given } : given
    ) as AnyHandler;
    const { method, path, body, status = 200, isFile } = operation;
    const { eventId, describeRequest, describeAnswer } = handler;
    router[method](
      path.replace(/\{(\w+)\}/g, ':$1'),
      body ? [jsonBody] : [],
      async (request: Request, response: Response) => {
        const event = eventId
          ? await auditor.createEvent({
              eventId,
              request,
              meta: describeRequest?.(request),
              severityLevel: 'medium',
            })
          : undefined;
        const result = await answer(
          operation,
          handler,
          request,
          response,
        ).catch(async error => {
          await event?.fail({ error });
          throw error;
        });
        await event?.success({
          meta: result ? describeAnswer?.(result) : undefined,
        });
        if (!isFile) response.status(status).json(result);
      },
    );
  }
  return router;
}
