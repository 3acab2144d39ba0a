import {
  type DesiredState,
  type HealthStatus,
  type ResourceRef,
  formatResource,
} from 'backstage-plugin-drift-engine';
import { code, joinBlocks } from './markdown';
import { type Style, paint } from './terminal';

export interface HealthReport extends Pick<DesiredState, 'skippedFiles'> {
  resources: Array<{
    resource: ResourceRef;
    /** Null for an object that has none, such as a ConfigMap. */
    health: HealthStatus | null;
    message: string;
  }>;
}

export const HEALTH_STYLES: Record<HealthStatus, Style> = {
  Healthy: 'green',
  Suspended: 'yellow',
  Progressing: 'yellow',
  Unknown: 'yellow',
  Missing: 'red',
  Degraded: 'red',
};

const STATUS_WIDTH = 'Progressing'.length;

export function healthAsText(report: HealthReport): string {
  const names = report.resources.map(({ resource }) =>
    paint(formatResource(resource)),
  );
  const width = names.reduce((most, name) => Math.max(most, name.length), 0);
  const lines = [
    ...report.resources.map(({ health, message }, index) =>
      [
        paint(
          (health ?? '-').padEnd(STATUS_WIDTH),
          health ? HEALTH_STYLES[health] : 'dim',
        ),
        names[index].padEnd(width),
        paint(message),
      ].join('  '),
    ),
    ...report.skippedFiles.map(({ file, reason }) =>
      paint(`Skipped ${file}: ${reason}`, 'dim'),
    ),
  ];
  return `${lines.join('\n')}\n`;
}

export function healthAsMarkdown(report: HealthReport): string {
  return joinBlocks([
    '## Health',
    report.resources
      .map(
        ({ resource, health, message }) =>
          `- **${health ?? 'None'}** ${code(formatResource(resource))}: ${code(message)}`,
      )
      .join('\n'),
    report.skippedFiles
      .map(({ file, reason }) => `Skipped ${code(file)}: ${reason}`)
      .join('\n\n'),
  ]);
}
