import { readTerraformPlan } from 'backstage-plugin-drift-engine';
import { EXIT_BY_SYNC } from '../exitCodes';
import { failedReport } from '../failedReport';
import { type Format, asJson } from '../output/formats';
import { printError } from '../output/terminal';
import { readSettings } from '../readSettings';
import { planAsMarkdown, planAsText } from '../terraform/planOutput';
import { readPlanBytes } from '../terraform/readPlanBytes';
import { type UploadFlags, destinationOf, upload } from '../terraform/upload';

export const TERRAFORM_HELP = `
Exit codes: 0 in sync, 1 drift, 2 an error, an incomplete plan or a failed upload.
--upload takes its token from $DRIFT_TOKEN, and sends no sensitive value.

Examples:
  terraform plan -out=plan.bin && terraform show -json plan.bin > plan.json
  drift terraform plan.json
  drift terraform plan.json --upload https://portal.example.com --entity web`;

interface TerraformFlags extends UploadFlags {
  config?: string;
  output: Format;
}

const RENDERERS = { text: planAsText, json: asJson, markdown: planAsMarkdown };

export async function runTerraform(
  path: string,
  flags: TerraformFlags,
): Promise<void> {
  const destination = destinationOf(flags);
  const read = async () =>
    readTerraformPlan(
      await readPlanBytes(path),
      path === '-' ? 'stdin' : path,
      {
        settings:
          flags.config === undefined ? undefined : readSettings(flags.config),
        hashKey: destination?.token,
      },
    );
  const report = await read().catch(failedReport);
  process.exitCode = EXIT_BY_SYNC[report.sync];
  report.errors.forEach(printError);
  const findings = report.findings.map(({ liveHash, ...finding }) => finding);
  process.stdout.write(RENDERERS[flags.output]({ ...report, findings }));
  // A failure is posted too, so that the portal does not go on showing the last result.
  if (destination) await upload(destination, report, flags);
}
