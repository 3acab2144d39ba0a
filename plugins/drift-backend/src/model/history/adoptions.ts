import type { Difference } from 'backstage-plugin-drift-common';
import type { Finding } from 'backstage-plugin-drift-engine';
import {
  type Differences,
  type GitChanges,
  adoptionKeyOf,
  fieldOf,
} from './gitChanges';

/** For each of the findings that `commits` have ended, the oldest commit without it. They are newest first. */
export async function findAdoptions(
  ended: Finding[],
  commits: Array<Difference['commit']>,
  differencesAt: (index: number) => Promise<Differences>,
): Promise<GitChanges> {
  const known = new Map<number, Differences>();
  const adoptions: GitChanges = new Map();
  for (const finding of ended) {
    let [without, having] = [0, commits.length];
    while (having - without > 1) {
      const middle = Math.floor((without + having) / 2);
      if (!known.has(middle)) known.set(middle, await differencesAt(middle));
      const lacksIt = known
        .get(middle)
        ?.every(other => fieldOf(other) !== fieldOf(finding));
      if (lacksIt) without = middle;
      else having = middle;
    }
    adoptions.set(adoptionKeyOf(finding), { commit: commits[without] });
  }
  return adoptions;
}
