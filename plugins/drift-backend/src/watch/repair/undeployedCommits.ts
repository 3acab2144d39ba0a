import type { JournalEntry, ResourceRef } from 'backstage-plugin-drift-common';
import { resourceKey } from 'backstage-plugin-drift-engine';
import type { Knex } from 'knex';
import { readJournal } from '../../database/journal';
import { isGitsDoing } from '../../model/history/entries';

const ENTRIES_SEARCHED = 500;

/** The commits that the journal saw waiting for an object, since the last sign of its deployment. */
export async function readUndeployedCommits(
  knex: Knex,
  { entityRef, target }: { entityRef: string; target: string },
  resource: ResourceRef,
): Promise<string[]> {
  const { items } = await readJournal(
    knex,
    {
      entityRefs: [entityRef],
      types: ['finding.opened', 'finding.changed', 'finding.resolved'],
    },
    { limit: ENTRIES_SEARCHED },
  );
  const commits: Array<string | undefined> = [];
  for (const entry of items) {
    const [finding] = entry.findings;
    if (
      entry.target !== target ||
      resourceKey(finding.resource) !== resourceKey(resource)
    )
      continue;
    if (mayShowDeployment(entry)) break;
    if (entry.type === 'finding.opened' && finding.cause === 'git-change')
      commits.push(finding.commit?.id, entry.revision);
    // Deploying it would have replaced the edit.
    if (isGitsDoing(entry) && finding.cause === 'live-edit')
      commits.push(entry.revision);
  }
  return commits.filter(commit => commit !== undefined);
}

function mayShowDeployment({
  type,
  resolution,
  resolvedBy,
  comment,
  findings: [{ cause, manager }],
}: JournalEntry): boolean {
  if (resolution === 'deployed' || resolution === 'overwritten') return true;
  if (resolvedBy === 'Drift') return false;
  // With a comment, it is Git that has changed.
  const hasNewValue = type === 'finding.changed' && !comment;
  return cause === 'git-change'
    ? hasNewValue
    : cause === 'unknown' && Boolean(manager);
}
