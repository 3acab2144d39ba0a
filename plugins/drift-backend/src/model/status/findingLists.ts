import type { EntityStatus, Finding } from 'backstage-plugin-drift-common';
import { groupBy } from '../../util/lists';
import { isOpenDrift } from './summary';

/** Of a finding in a sample, so that large values make it shorter. */
const AVERAGE_BYTES = 1400;

const sizeOf = (value: object) => Buffer.byteLength(JSON.stringify(value));

const timeOf = ({ changedAt, firstSeenAt }: Finding) =>
  changedAt ?? firstSeenAt;

/** Those that need a decision come first, then the newest. The fields of one write stay together. */
export const byUrgency = (findings: Finding[]) =>
  [...findings].sort(
    (a, b) =>
      Number(isOpenDrift(b)) - Number(isOpenDrift(a)) ||
      Date.parse(timeOf(b)) - Date.parse(timeOf(a)),
  );

/** The `most` urgent findings, and one of each sort in each target, so that the sample gives the verdict of all. */
export function withSample(status: EntityStatus, most: number): EntityStatus {
  const { findings, recurring = [] } = status;
  const urgent = byUrgency(findings);
  const sorts = groupBy(urgent, finding =>
    [finding.target, finding.cause, isOpenDrift(finding)].join(),
  );
  const examples = [...sorts.values()].map(([first]) => first);
  const sample = new Set(examples);
  let room = most * AVERAGE_BYTES - sizeOf(examples);
  const fits = (item: object) => (room -= sizeOf(item)) >= 0;
  for (const finding of urgent.filter(one => !sample.has(one))) {
    if (sample.size >= most || !fits(finding)) break;
    sample.add(finding);
  }
  const open = new Set(findings.map(({ id }) => id));
  const dormant = recurring.filter(({ id }) => !open.has(id));
  const shown = dormant.slice(0, most).filter(fits);
  return {
    ...status,
    findings: findings.filter(finding => sample.has(finding)),
    recurring: shown,
    recurringLeftOut: dormant.length - shown.length || undefined,
  };
}

/** Whether each word occurs in the finding's object, field, author or environment. Values are never searched. */
export function isFoundBy(search: string, finding: Finding): boolean {
  const { resource, field, type, manager, actor, target, targetLabel } =
    finding;
  const text = [
    `${resource.kind}/${resource.name}`,
    ...[resource.namespace, field, type, manager, target, targetLabel],
    ...[actor?.username, actor?.userRef],
  ]
    .join(' ')
    .toLowerCase();
  return search
    .toLowerCase()
    .split(/\s+/)
    .every(word => text.includes(word));
}
