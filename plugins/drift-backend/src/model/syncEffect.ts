import type { Difference } from 'backstage-plugin-drift-common';

/** By the deployers' documented behaviour, since none can be asked for a dry run. */
export function syncWouldUndo(
  { type, cause, path }: Partial<Difference> & Pick<Difference, 'path'>,
  { prunes, removesAdded }: { prunes: boolean; removesAdded: boolean },
): boolean {
  if (type === 'extraneous') return prunes;
  if (type !== 'added' || cause === 'git-change') return true;
  // What lies in a list without keys is replaced with that list.
  return removesAdded || path.some(step => typeof step === 'number');
}
