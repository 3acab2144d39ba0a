import type { Finding } from 'backstage-plugin-drift-common';
import { fieldLabel, resourceLabel } from './text';

/** Findings in which every word of the filter occurs. */
export function filterFindings(findings: Finding[], filter: string): Finding[] {
  const words = filter.toLocaleLowerCase('en-US').split(/\s+/);
  return findings.filter(finding => {
    const text = [
      fieldLabel(finding),
      finding.type,
      finding.manager,
      finding.target,
    ]
      .join(' ')
      .toLocaleLowerCase('en-US');
    return words.every(word => text.includes(word));
  });
}

/** Groups by object, leading with the findings that make a target OutOfSync. */
export function groupByObject(
  findings: Finding[],
): Array<{ key: string; findings: Finding[] }> {
  const isSettled = (finding: Finding) =>
    Number(Boolean(finding.exceptionId) || finding.type === 'unmanaged');
  const groups = new Map<string, Finding[]>();
  for (const finding of [...findings].sort(
    (a, b) => isSettled(a) - isSettled(b),
  )) {
    const key = `${finding.resource.apiVersion} ${resourceLabel(finding.resource)}`;
    const group = groups.get(key) ?? [];
    group.push(finding);
    groups.set(key, group);
  }
  return Array.from(groups, ([key, members]) => ({ key, findings: members }));
}

/** How findings that were seen earlier compare with the current ones. */
export function compareWithCurrent(
  earlier: Array<Pick<Finding, 'id' | 'live'>>,
  current: Finding[],
): { remaining: Finding[]; goneCount: number; changedCount: number } {
  const liveById = new Map(
    earlier.map(({ id, live }) => [id, JSON.stringify(live)]),
  );
  const remaining = current.filter(({ id }) => liveById.has(id));
  return {
    remaining,
    goneCount: earlier.length - remaining.length,
    changedCount: remaining.filter(
      ({ id, live }) => liveById.get(id) !== JSON.stringify(live),
    ).length,
  };
}
