import { REPORT_LIMITS } from 'backstage-plugin-drift-engine';
import { parseReportBody } from '../features/reports/reportRequests';
import type { ReportService } from '../features/reports/ReportService';
import type { Call, Handlers } from './handlers';

const LARGEST_REPORT = 16 * 2 ** 20;

export function reportHandlers(reports: ReportService) {
  const admit = async ({
    credentials,
    path,
  }: Pick<Call<'reportPlan'>, 'credentials' | 'path'>) =>
    reports.requireReporter(
      await reports.identify(credentials, path.entityRef),
    );
  return {
    async reportPlan(call) {
      const reporter = await admit(call);
      return reports.recordPlan(
        reporter,
        call.query,
        await call.readUpload(REPORT_LIMITS.planBytes),
      );
    },

    async reportFindings(call) {
      const reporter = await admit(call);
      return reports.recordReport(
        reporter,
        parseReportBody(await call.readUpload(LARGEST_REPORT)),
      );
    },

    async removeReport({ credentials, path: { entityRef, system }, query }) {
      return reports.remove(await reports.identify(credentials, entityRef), {
        ...query,
        system,
      });
    },
  } satisfies Partial<Handlers>;
}
