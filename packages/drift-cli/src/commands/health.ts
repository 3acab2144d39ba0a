import { assessHealth, hideInText, refOf } from 'backstage-plugin-drift-engine';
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
  { output }: { output: Format },
): Promise<void> {
  const { objects, skippedFiles } = await readSource(path);
  const now = new Date();
  const report: HealthReport = {
    resources: objects.map(({ manifest }) => {
      const health = assessHealth(manifest, { now });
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
