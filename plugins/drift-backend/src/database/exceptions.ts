import {
  type DriftException,
  type ExceptionKind,
  type ExceptionState,
  OPEN_STATES,
} from 'backstage-plugin-drift-common';
import type { Knex } from 'knex';
import type { StoredException } from '../model/exceptions/exception';
import type { EntityChange } from './Database';

interface Row {
  id: string;
  entity_ref: string;
  kind: DriftException['kind'];
  state: ExceptionState;
  reason: string;
  expires_at: string;
  findings: string;
  requested_by: string;
  requested_at: string;
  decided_by: string | null;
  decided_at: string | null;
  decision_comment: string | null;
  revoked_by: string | null;
  revoke_comment: string | null;
  closed_at: string | null;
  review_due_at: string | null;
  details: string;
}

const exceptions = (knex: Knex) => knex<Row>('exceptions');

function fromRow(row: Row): StoredException {
  return {
    id: row.id,
    kind: row.kind,
    entityRef: row.entity_ref,
    state: row.state,
    reason: row.reason,
    expiresAt: row.expires_at,
    findings: JSON.parse(row.findings),
    requestedBy: row.requested_by,
    requestedAt: row.requested_at,
    decidedBy: row.decided_by ?? undefined,
    decidedAt: row.decided_at ?? undefined,
    decisionComment: row.decision_comment ?? undefined,
    revokedBy: row.revoked_by ?? undefined,
    revokeComment: row.revoke_comment ?? undefined,
    closedAt: row.closed_at ?? undefined,
    reviewDueAt: row.review_due_at ?? undefined,
    ...JSON.parse(row.details),
  };
}

export async function writeException(
  { tx, redact }: EntityChange,
  given: StoredException,
): Promise<void> {
  const exception = redact(given);
  const { places, approvals, ticketUrl, handOver, target } = exception;
  const { breakGlass, renews, renewedBy, review } = exception;
  const { widerHold, committedRules, previous, owners, loss } = exception;
  const row: Row = {
    id: exception.id,
    kind: exception.kind,
    entity_ref: exception.entityRef,
    state: exception.state,
    reason: exception.reason,
    expires_at: exception.expiresAt,
    findings: JSON.stringify(exception.findings),
    requested_by: exception.requestedBy,
    requested_at: exception.requestedAt,
    decided_by: exception.decidedBy ?? null,
    decided_at: exception.decidedAt ?? null,
    decision_comment: exception.decisionComment ?? null,
    revoked_by: exception.revokedBy ?? null,
    revoke_comment: exception.revokeComment ?? null,
    closed_at: exception.closedAt ?? null,
    review_due_at: exception.reviewDueAt ?? null,
    details: JSON.stringify({
      places,
      approvals,
      ticketUrl,
      handOver,
      target,
      breakGlass,
      renews,
      renewedBy,
      review,
      widerHold,
      committedRules,
      previous,
      owners,
      loss,
    }),
  };
  await exceptions(tx).insert(row).onConflict('id').merge();
}

export async function readException(
  knex: Knex,
  id: string,
): Promise<StoredException | undefined> {
  const row = /^[0-9a-f-]{36}$/.test(id)
    ? await exceptions(knex).where({ id }).first()
    : undefined;
  return row && fromRow(row);
}

/** Newest first. One may have passed its end and not be marked yet. */
export function readOpenExceptions(
  knex: Knex,
  entityRefs: string[],
): Promise<StoredException[]> {
  return readExceptions(knex, { entityRefs, states: OPEN_STATES });
}

export interface ExceptionFilter {
  entityRefs?: string[];
  states?: ExceptionState[];
  kind?: ExceptionKind;
  requestedBy?: string;
  endsBy?: string;
  endsFrom?: string;
  reviewDueBy?: string;
}

export const cursorOf = ({ requestedAt, id }: StoredException) =>
  `${requestedAt}_${id}`;

/** Newest first. */
export async function readExceptions(
  knex: Knex,
  filter: ExceptionFilter,
  { cursor, limit }: { cursor?: string; limit?: number } = {},
): Promise<StoredException[]> {
  const { entityRefs, states, kind, requestedBy, endsBy, reviewDueBy } = filter;
  const query = exceptions(knex)
    .orderBy('requested_at', 'desc')
    .orderBy('id', 'desc');
  if (entityRefs) query.whereIn('entity_ref', entityRefs);
  if (states) query.whereIn('state', states);
  if (kind) query.where({ kind });
  if (requestedBy) query.where({ requested_by: requestedBy });
  if (endsBy) query.where('expires_at', '<=', endsBy);
  if (filter.endsFrom) query.where('expires_at', '>=', filter.endsFrom);
  if (reviewDueBy) query.where('review_due_at', '<=', reviewDueBy);
  if (cursor) query.whereRaw('(requested_at, id) < (?, ?)', cursor.split('_'));
  if (limit) query.limit(limit);
  return (await query).map(fromRow);
}

export async function readClosedExceptions(
  knex: Knex,
  entityRef: string,
  limit: number,
): Promise<StoredException[]> {
  const rows = await exceptions(knex)
    .where({ entity_ref: entityRef })
    .whereNotIn('state', OPEN_STATES)
    .orderBy('closed_at', 'desc')
    .limit(limit);
  return rows.map(fromRow);
}

export async function readEntitiesWithDueExceptions(
  knex: Knex,
  now: string,
): Promise<string[]> {
  const rows = await exceptions(knex)
    .distinct('entity_ref')
    .whereIn('state', OPEN_STATES)
    .where('expires_at', '<=', now);
  return rows.map(row => row.entity_ref);
}

/** One stays while it awaits its review, or a change that it may have allowed is kept. */
export async function deleteExceptionsClosedBefore(
  knex: Knex,
  time: string,
): Promise<void> {
  await exceptions(knex)
    .where('closed_at', '<', time)
    .whereNull('review_due_at')
    .whereNotExists(
      knex('changes')
        .where('changes.entity_ref', knex.ref('exceptions.entity_ref'))
        .where('seen_at', '<=', knex.ref('exceptions.closed_at')),
    )
    .delete();
}
