import type { Finding, Report } from 'backstage-plugin-drift-engine';
import { findingsByObject, summarize } from '../output/diffReport';
import { code, codeBlock, joinBlocks } from '../output/markdown';
import { type Style, paint } from '../output/terminal';
import { valueDiff } from '../output/valueDiff';

const LINE_STYLES: Record<string, Style> = { '-': 'red', '+': 'green' };

function describe(
  { field, type, cause, detail }: Finding,
  quote: (foreign: string) => string,
): string {
  const origin =
    cause === 'live-edit'
      ? 'outside Terraform'
      : 'configuration not yet applied';
  return `${field && `${quote(field)}: `}${type} (${origin})${detail ? `. ${quote(detail)}` : ''}`;
}

const hasValues = ({ findings }: Report) => findings.some(({ field }) => field);

export function planAsText(report: Report): string {
  const legend = `${paint('- configuration', 'red')}  ${paint('+ live', 'green')}`;
  const resources = findingsByObject(report).map(findings =>
    [
      paint(findings[0].resource.name, 'bold'),
      ...findings.flatMap(finding => [
        `  ${paint(describe(finding, String), 'yellow')}`,
        ...valueDiff(finding).map(
          line => `    ${paint(line, LINE_STYLES[line[0]] ?? 'dim')}`,
        ),
      ]),
    ].join('\n'),
  );
  const verdict = `${report.sync}: ${summarize(report)}\n`;
  return [...(hasValues(report) ? [legend] : []), ...resources, verdict].join(
    '\n\n',
  );
}

export function planAsMarkdown(report: Report): string {
  return joinBlocks([
    `## Drift: ${report.sync}`,
    `Result: ${summarize(report)}.${hasValues(report) ? ' `-` is the configuration, `+` is live.' : ''}`,
    ...report.errors.map(error => `**Error:** ${code(error)}`),
    ...findingsByObject(report).flatMap(findings => [
      `### ${code(findings[0].resource.name)}`,
      ...findings.flatMap(finding => [
        describe(finding, code),
        finding.field && codeBlock('diff', valueDiff(finding)),
      ]),
    ]),
  ]);
}
