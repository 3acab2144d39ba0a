import type { Difference } from 'backstage-plugin-drift-common';
import { type Finding, resourceKey } from 'backstage-plugin-drift-engine';

type Commit = NonNullable<Difference['commit']>;

/** What differs between the cluster as it is now and one commit; undefined if that cannot be told. */
export type Differences = Finding[] | undefined;

/** Findings that the cluster owes to a commit, by `keyOf`; and those that a commit has ended, by `adoptionKeyOf`. */
export type GitChanges = Map<string, { commit?: Commit }>;

// How many undeployed changes of one field are looked past.
const MOST_CHANGES = 4;

/** A later change of the live value is not the commit's doing. */
export const keyOf = ({ resource, field, liveHash }: Finding) =>
  `${resourceKey(resource)} ${field} ${liveHash}`;

export const adoptionKeyOf = (finding: Finding) => `ended ${keyOf(finding)}`;

export const fieldOf = ({ resource, field }: Finding) =>
  `${resourceKey(resource)} ${field}`;

/** Helm's history cannot tell an upgrade by hand from a revert in Git that is not deployed yet. */
const isHelms = ({ manager }: Finding) => manager === 'helm';

/** What a commit wants where a finding is. */
function stanceOf(differences: Differences, finding: Finding): string {
  if (!differences) return 'unreadable';
  const same = differences.find(other => fieldOf(other) === fieldOf(finding));
  if (same) return JSON.stringify([same.type, same.desired]);
  // A commit that lacks the whole object says nothing for its fields.
  const isDropped = differences.some(
    ({ resource, path }) =>
      !path.length && resourceKey(resource) === resourceKey(finding.resource),
  );
  return isDropped ? 'unreadable' : 'matches';
}

/**
 * Finds the findings at which the cluster still matches an earlier commit, and for each the commit
 * that parted from it. It bisects, so few commits are rendered.
 */
export async function findGitChanges(evidence: {
  current: Finding[];
  /** Against the commit that was checked last. Absent at a first check. */
  previous?: Finding[];
  /** Newest first, the current one included and the one checked last not. */
  history(): Promise<{ commits: Commit[]; isComplete: boolean }>;
  /** Takes an index of `commits`. */
  differencesAt(index: number): Promise<Differences>;
}): Promise<GitChanges> {
  const { current, previous } = evidence;
  const suspects = current.filter(finding =>
    previous
      ? stanceOf(previous, finding) === 'matches'
      : finding.cause === 'unknown' ||
        finding.cause === 'git-change' ||
        isHelms(finding),
  );
  const changes: GitChanges = new Map();
  if (!suspects.length) return changes;

  const { commits, isComplete } = await evidence.history();
  const known = new Map<number, Differences>([[0, current]]);
  if (previous && isComplete) known.set(commits.length, previous);
  const oldest = Math.max(commits.length - 1, ...known.keys());
  const stanceAt = async (index: number, finding: Finding) => {
    if (!known.has(index))
      known.set(index, await evidence.differencesAt(index));
    return stanceOf(known.get(index), finding);
  };

  const partingCommit = async (finding: Finding) => {
    for (let newer = 0, step = 0; step < MOST_CHANGES; step++) {
      const stance = await stanceAt(newer, finding);
      let older = oldest;
      if (stance === (await stanceAt(older, finding))) return undefined;
      while (older - newer > 1) {
        const middle = Math.floor((newer + older) / 2);
        if (stance === (await stanceAt(middle, finding))) newer = middle;
        else older = middle;
      }
      const earlier = await stanceAt(older, finding);
      if (earlier === 'matches') return commits[newer];
      if (earlier === 'unreadable') return undefined;
      newer = older;
    }
    return undefined;
  };

  for (const finding of suspects) {
    const commit = await partingCommit(finding);
    // An upgrade by hand may return to what an older commit had.
    const isByHand =
      !previous &&
      finding.cause === 'live-edit' &&
      (commit?.at ?? '') <= (finding.writtenAt ?? '');
    if ((commit || previous) && !isByHand)
      changes.set(keyOf(finding), { commit });
  }
  return changes;
}
