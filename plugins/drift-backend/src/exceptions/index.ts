import type { DriftException } from 'backstage-plugin-drift-common';
import type express from 'express';
import Router from 'express-promise-router';
import type { Core } from '../Core';
import { ENTITY_ROUTE, entityRefOf } from '../http/callers';
import { jsonBody } from '../http/readBody';
import { parse } from '../http/requests';
import { scheduleChore } from '../replicas/chores';
import { expireAllDue } from './closing';
import { ExceptionService } from './ExceptionService';
import { Inbox } from './Inbox';
import {
  decisionBody,
  exceptionsQuery,
  parseExceptionBody,
  previewBody,
} from './requests';
import { readResponsibilities } from './responsibilities';

const describe = (exception: DriftException) => {
  const { id, entityRef, kind, state, expiresAt, breakGlass } = exception;
  return { exceptionId: id, entityRef, kind, state, expiresAt, breakGlass };
};

export async function startExceptions(core: Core): Promise<express.Router> {
  const { callers } = core;
  const exceptions = new ExceptionService(core);
  const inbox = new Inbox(core);
  await scheduleChore(core, 'expire-exceptions', { seconds: 10 }, () =>
    expireAllDue(core.database),
  );

  const router = Router();

  router.get('/exceptions', async (request, response) => {
    const credentials = await callers.anyone(request);
    const query = parse(exceptionsQuery, request.query);
    response.json(await inbox.list(credentials, query));
  });

  router.get('/exceptions/counts', async (request, response) => {
    response.json(await inbox.count(await callers.anyone(request)));
  });

  router.get('/exceptions/:id', async (request, response) => {
    const credentials = await callers.anyone(request);
    response.json(await exceptions.get(credentials, request.params.id));
  });

  router.post('/exceptions/preview', jsonBody, async (request, response) => {
    const credentials = await callers.anyone(request);
    const body = parse(previewBody, request.body);
    response.json(await exceptions.preview(credentials, body));
  });

  router.post('/exceptions', jsonBody, async (request, response) => {
    const event = { eventId: 'exception-request', describe };
    const exception = await callers.audited(request, event, async () =>
      exceptions.request(
        await callers.person(request),
        parseExceptionBody(request.body),
      ),
    );
    response.status(201).json(exception);
  });

  for (const action of ['approve', 'reject', 'revoke', 'review'] as const) {
    const route = `/exceptions/:id/${action}`;
    router.post(route, jsonBody, async (request, response) => {
      const { id } = request.params;
      const meta = { actionType: action, exceptionId: id };
      const event = { eventId: 'exception-decide', meta, describe };
      const exception = await callers.audited(request, event, async () =>
        exceptions.act(await callers.person(request), {
          id,
          action,
          comment: parse(decisionBody, request.body).comment || undefined,
        }),
      );
      response.json(exception);
    });
  }

  router.get(`${ENTITY_ROUTE}/responsibilities`, async (request, response) => {
    const credentials = await callers.anyone(request);
    response.json(
      await readResponsibilities(core, credentials, entityRefOf(request)),
    );
  });

  return router;
}
