import type { HttpAuthService } from '@backstage/backend-plugin-api';
import { stringifyEntityRef } from '@backstage/catalog-model';
import express, { type Request } from 'express';
import Router from 'express-promise-router';
import type { ExceptionService } from './exceptions/ExceptionService';
import type { JournalService } from './journal/JournalService';
import type { ReportService } from './reports/ReportService';
import { createReportRouter } from './reports/reportRouter';
import {
  decisionBody,
  entitiesQuery,
  exceptionBody,
  journalQuery,
  pageQuery,
  parse,
} from './requests';
import type { StatusService } from './status/StatusService';

export function createRouter(services: {
  httpAuth: HttpAuthService;
  status: StatusService;
  exceptions: ExceptionService;
  journal: JournalService;
  reports: ReportService;
}): express.Router {
  const { httpAuth, status, exceptions, journal, reports } = services;
  const anyone = (request: Request) =>
    httpAuth.credentials(request, { allow: ['user', 'service'] });
  // A service token passes any permission policy, so only a person may act.
  const person = (request: Request) =>
    httpAuth.credentials(request, { allow: ['user'] });

  const router = Router();
  // First, because it reads its own, larger bodies.
  router.use(createReportRouter(httpAuth, reports));
  router.use(express.json({ limit: '100kb' }));

  router.get('/entities', async (request, response) => {
    response.json(
      await status.list(
        await anyone(request),
        parse(entitiesQuery, request.query),
      ),
    );
  });

  router.get('/entities/:kind/:namespace/:name', async (request, response) => {
    const { kind, namespace, name } = request.params;
    response.json(
      await status.get(
        await anyone(request),
        stringifyEntityRef({ kind, namespace, name }),
      ),
    );
  });

  router.get('/unassigned', async (request, response) => {
    response.json(
      await status.listUnassigned(
        await anyone(request),
        parse(pageQuery, request.query),
      ),
    );
  });

  router.post('/exceptions', async (request, response) => {
    response
      .status(201)
      .json(
        await exceptions.request(
          await person(request),
          parse(exceptionBody, request.body),
        ),
      );
  });

  router.get('/exceptions/:id', async (request, response) => {
    response.json(
      await exceptions.get(await anyone(request), request.params.id),
    );
  });

  for (const action of ['approve', 'reject', 'revoke'] as const) {
    router.post(`/exceptions/:id/${action}`, async (request, response) => {
      const credentials = await person(request);
      const { comment } = parse(decisionBody, request.body);
      response.json(
        await exceptions.act(
          credentials,
          request.params.id,
          action,
          comment || undefined,
        ),
      );
    });
  }

  router.get('/journal', async (request, response) => {
    response.json(
      await journal.list(
        await anyone(request),
        parse(journalQuery, request.query),
      ),
    );
  });

  return router;
}
