import type { PullRequest } from 'backstage-plugin-drift-common';
import type { Knex } from 'knex';
import type { EntityChange } from './Database';

/** A branch of Drift's. It is stored before the Git host hears of it. */
export interface Proposal {
  branch: string;
  entityRef: string;
  findingId: string;
  /** The branches that the other findings in its edit would have had. */
  standsFor?: string[];
  repository: string;
  base: string;
  actor: string;
  /** Until then, one request is at work on it. */
  claimedUntil: string;
  pullRequest?: PullRequest;
}

interface Row {
  branch: string;
  entity_ref: string;
  checked_at: string;
  details: string;
}

const rows = (knex: Knex) => knex<Row>('pull_requests');

/** The one that was checked longest ago comes first. */
export async function readProposals(
  knex: Knex,
  filter: Partial<Pick<Row, 'branch' | 'entity_ref'>> = {},
): Promise<Proposal[]> {
  const found = await rows(knex).where(filter).orderBy('checked_at');
  return found.map(({ details }) => JSON.parse(details));
}

export async function storeProposal(
  { tx, entityRef, now }: EntityChange,
  proposal: Proposal,
): Promise<void> {
  await rows(tx)
    .insert({
      branch: proposal.branch,
      entity_ref: entityRef,
      checked_at: now,
      details: JSON.stringify(proposal),
    })
    .onConflict('branch')
    .merge();
}

export async function markChecked(knex: Knex, branch: string): Promise<void> {
  const now = new Date().toISOString();
  await rows(knex).where({ branch }).update({ checked_at: now });
}

/** Leaves one that has changed since it was read. */
export async function deleteProposal(
  { tx }: EntityChange,
  proposal: Proposal,
): Promise<void> {
  const details = JSON.stringify(proposal);
  await rows(tx).where({ branch: proposal.branch, details }).delete();
}
