import type { DeclaredObject } from '../../sources/desiredState';
import { LIMITS, countMarks, requireFewMarks } from '../../sources/limits';
import { parseManifestsWithin } from '../../sources/manifests';
import { SourceBudget } from '../../sources/SourceBudget';

/** The objects of `helm template`, each with its template as origin. */
export async function parseOutput(
  output: Buffer | string,
  isTrimmed = false,
): Promise<DeclaredObject[]> {
  requireFewMarks(
    countMarks(output),
    LIMITS.sourceMarks,
    'The chart as rendered',
  );
  const budget = new SourceBudget();
  const objects: DeclaredObject[] = [];
  for (const part of String(output).split(/^---\n(?=# Source: )/m)) {
    const origin = /^# Source: (.*)/.exec(part)?.[1] ?? 'the chart';
    const text = Buffer.from(isTrimmed ? `${part.trimEnd()}\n` : part);
    const file = `${origin} as rendered`;
    for (const { manifest } of await parseManifestsWithin(budget, text, file))
      objects.push({ manifest, origin });
  }
  return objects;
}
