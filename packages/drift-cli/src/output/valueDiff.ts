import type { Finding } from 'backstage-plugin-drift-engine';
import { structuredPatch } from 'diff';
import { dump } from 'js-yaml';

// Beyond this many changed lines a diff is slow to find and no easier to read.
const MOST_EDITS = 2000;

const isMultiLine = (value: unknown): value is string =>
  typeof value === 'string' && value.includes('\n');

/** YAML quotes a string that looks like a number, so `"1"` and `1` read differently. */
function asText(value: unknown): string {
  if (value === undefined) return '';
  return isMultiLine(value)
    ? value
    : dump(value, { lineWidth: -1, sortKeys: true, noRefs: true });
}

function marked(sign: string, text: string): string[] {
  const lines = text ? text.replace(/\n$/, '').split('\n') : [];
  return lines.map(line => `${sign} ${line}`);
}

/** Lines that start with `-` for Git, `+` for the cluster, or a space for both. */
export function valueDiff({ desired, live }: Finding): string[] {
  const [before, after] = [desired, live].map(asText);
  const hunks =
    before && after
      ? structuredPatch('', '', before, after, '', '', {
          context: 3,
          maxEditLength: MOST_EDITS,
        })?.hunks
      : undefined;
  // No hunks: the values differ only in parts that are hidden.
  if (!hunks?.length) return [...marked('-', before), ...marked('+', after)];
  return hunks.flatMap(({ oldStart, lines }) => [
    ...(oldStart > 1 ? [`@@ line ${oldStart}`] : []),
    ...lines.map(line =>
      line.startsWith('\\')
        ? '\\ no line break at the end'
        : `${line[0]} ${line.slice(1)}`,
    ),
  ]);
}
