import type { JournalEntry } from 'backstage-plugin-drift-common';

export const ENDED_BY_A_WRITE = [
  'undone',
  'healed',
  'overwritten',
  'deployed',
  'deleted',
];

/** Whether a write to the cluster brought the entry about. */
export function hasAuthor(entry: JournalEntry): boolean {
  const [finding] = entry.findings;
  if (!finding || finding.type === 'extraneous' || entry.restoredBy)
    return false;
  if (entry.type === 'finding.resolved')
    return ENDED_BY_A_WRITE.includes(entry.resolution ?? '');
  if (finding.cause === 'git-change') return false;
  if (entry.type === 'finding.changed')
    return finding.path.length > 0 && !isGitsDoing(entry);
  return entry.type === 'finding.opened';
}

/** Only an entry whose live value stayed as it was has a comment. */
export function isGitsDoing({ type, comment }: JournalEntry): boolean {
  return type === 'finding.changed' && comment !== undefined;
}
