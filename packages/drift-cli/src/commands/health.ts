import {
  ScriptRunner,
  assessHealth,
  hideInText,
  readChecksFolder,
  refOf,
} from 'backstage-plugin-drift-engine';
import { type Format, asJson } from '../output/formats';
import {
  type HealthReport,
  healthAsMarkdown,
  healthAsText,
} from '../output/healthReport';
import { readSource } from '../readSource';

const RENDERERS = {
  text: healthAsText,
  json: asJson,
  markdown: healthAsMarkdown,
};

export async function runHealth(
  path: string,
  { output, checks }: { output: Format; checks?: string },
): Promise<void> {
  const scripts = checks === undefined ? [] : await readChecksFolder(checks);
  const { objects, skippedFiles } = await readSource(path);
  const runner = new ScriptRunner();
  const scripted = await Promise.all(
    objects.map(({ manifest }) => runner.judge(scripts, manifest)),
  );
  const now = new Date();
  const report: HealthReport = {
    resources: objects.map(({ manifest }, index) => {
      const health = assessHealth(manifest, { now, scripted: scripted[index] });
      return {
        resource: refOf(manifest),
        health: health?.status ?? null,
        message: hideInText(health?.message ?? 'It has no health to report'),
      };
    }),
    skippedFiles,
  };
  process.stdout.write(RENDERERS[output](report));
}
