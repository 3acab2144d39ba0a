import { InputError } from '@backstage/errors';
import { REPORT_LIMITS } from 'backstage-plugin-drift-engine';
import type express from 'express';
import Router from 'express-promise-router';
import { parse } from '../http/requests';
import { readBody } from '../http/readBody';
import { ENTITY_ROUTE, entityRefOf } from '../http/callers';
import type { Core } from '../Core';
import { parseReportBody, removal, terraformQuery } from './reportRequests';
import { ReportService } from './ReportService';

const REPORTS = `${ENTITY_ROUTE}/reports`;
const LARGEST_REPORT = 16 * 2 ** 20;

/** Each route authorizes its caller before it reads a body. */
export function startReports(core: Core): express.Router {
  const reports = new ReportService(core);
  const identify = async (request: express.Request) =>
    reports.identify(await core.callers.anyone(request), entityRefOf(request));
  const authorize = async (request: express.Request) =>
    reports.requireReporter(await identify(request));

  const router = Router();

  router.post(`${REPORTS}/terraform`, async (request, response) => {
    const reporter = await authorize(request);
    const query = parse(terraformQuery, request.query);
    const plan = await readBody(request, response, REPORT_LIMITS.planBytes);
    response.json(await reports.recordPlan(reporter, query, plan));
  });

  router.post(REPORTS, async (request, response) => {
    const reporter = await authorize(request);
    if (Object.keys(request.query).length)
      throw new InputError('Put the workspace and other options in the body');
    const body = await readBody(request, response, LARGEST_REPORT);
    response.json(await reports.recordReport(reporter, parseReportBody(body)));
  });

  router.delete(`${REPORTS}/:system`, async (request, response) => {
    const reporter = await identify(request);
    const { system } = request.params;
    const key = parse(removal, { ...request.query, system });
    response.json(await reports.remove(reporter, key));
  });

  return router;
}
