import {
  type Author,
  type Change,
  type DriftException,
  type EntityStatus,
  type Finding,
  isOpen,
} from 'backstage-plugin-drift-common';

/** The fields of one object that one write changed outside Git. */
export interface Edit {
  id: string;
  target: string;
  findings: Finding[];
  author: Author;
  at: string;
}

export const isRelease = ({ cause }: Finding) => cause === 'git-change';

/** Whether it makes its target OutOfSync. */
export const isUnsettled = ({ exceptionId, type }: Finding) =>
  !exceptionId && type !== 'unmanaged';

/** Whether the entity has more findings than came with its status. */
export const isSampled = (status?: EntityStatus) =>
  status !== undefined && status.findings.length < status.findingCount;

export function groupBy<Item>(
  items: Item[],
  keyOf: (item: Item) => unknown,
): Item[][] {
  const groups = new Map<string | undefined, Item[]>();
  for (const item of items) {
    const key = JSON.stringify(keyOf(item));
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)!.push(item);
  }
  return [...groups.values()];
}

function toEdit(findings: Finding[]): Edit {
  const [first] = findings;
  const { id, target, manager, writtenAt } = first;
  const actor = findings.find(finding => finding.actor)?.actor;
  const seenAt = first.changedAt ?? first.firstSeenAt;
  // A first check finds old edits; a manager's time moves with its later writes.
  const isOlder = writtenAt && Date.parse(writtenAt) < Date.parse(seenAt);
  return {
    id,
    target,
    findings,
    author: {
      manager,
      user: actor?.userRef ?? actor?.username,
      uncertain: actor?.uncertain?.reason,
    },
    at: actor?.at ?? (isOlder ? writtenAt : seenAt),
  };
}

/** Those that need a decision come first, and within each part the newest. */
export function editsOf(findings: Finding[]): Edit[] {
  const rank = (edit: Edit) => Number(edit.findings.some(isUnsettled));
  return groupBy(
    findings.filter(finding => !isRelease(finding)),
    ({ target, resource, manager, changedAt, actor }) => [
      target,
      resource,
      manager,
      changedAt,
      actor?.username,
    ],
  )
    .map(toEdit)
    .sort((a, b) => rank(b) - rank(a) || Date.parse(b.at) - Date.parse(a.at));
}

export const lostEditsOf = ({ lostHotfixes = [] }: EntityStatus): Change[][] =>
  groupBy(lostHotfixes, ({ editId }) => editId);

/** What Git has and the cluster has yet to get, for each target. */
export const releasesOf = ({ findings }: EntityStatus): Finding[][] =>
  groupBy(findings.filter(isRelease), ({ target }) => target);

/** Whether these findings are out of sync only because Git is ahead. */
export function onlyAwaitRelease(findings: Finding[]): boolean {
  const unsettled = findings.filter(isUnsettled);
  return unsettled.length > 0 && unsettled.every(isRelease);
}

/** The exceptions that cover an edit or are asked for; without any, the last that did. */
export function exceptionsOf(
  { findings, at }: Edit,
  { exceptions }: EntityStatus,
): DriftException[] {
  const current = exceptions.filter(({ id }) =>
    findings.some(one =>
      [one.exceptionId, one.pendingExceptionId].includes(id),
    ),
  );
  if (current.length > 0) return current;
  return exceptions
    .filter(
      exception =>
        !isOpen(exception) &&
        Date.parse(exception.requestedAt) >= Date.parse(at) &&
        exception.findings.some(({ id }) =>
          findings.some(one => one.id === id),
        ),
    )
    .sort((a, b) => Date.parse(b.requestedAt) - Date.parse(a.requestedAt))
    .slice(0, 1);
}
