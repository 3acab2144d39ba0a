import type {
  BackstageCredentials,
  BackstageUserPrincipal,
} from '@backstage/backend-plugin-api';
import {
  ConflictError,
  InputError,
  NotAllowedError,
  NotFoundError,
} from '@backstage/errors';
import {
  type DriftException,
  type ExceptionAction,
  type ExceptionRequest,
  driftStatusReadPermission,
} from 'backstage-plugin-drift-common';
import { randomUUID } from 'node:crypto';
import type { Access } from '../access/Access';
import type { Database, EntityChange } from '../database/Database';
import { type StoredException, readException } from '../database/exceptions';
import { type HashedFinding, readFindings } from '../database/findings';
import type { Settings } from '../settings';
import { expireDue } from './closing';
import { ExceptionRules, stateAllows } from './rules';
import { asOf, byPin, pinOf, recordStep } from './state';

type UserCredentials = BackstageCredentials<BackstageUserPrincipal>;

const actorOf = ({ principal }: UserCredentials) =>
  principal.userEntityRef.toLowerCase();

export class ExceptionService {
  constructor(
    private readonly database: Database,
    private readonly access: Access,
    private readonly settings: Settings,
  ) {}

  async get(
    credentials: BackstageCredentials,
    id: string,
  ): Promise<DriftException> {
    const exception = await this.find(id);
    const rules = await this.rulesFor(credentials, exception.entityRef);
    return rules.present(asOf(exception, new Date().toISOString()));
  }

  async request(
    credentials: UserCredentials,
    request: ExceptionRequest,
  ): Promise<DriftException> {
    const { entityRef, findingIds, reason } = request;
    const rules = await this.rulesFor(credentials, entityRef);
    const refusal = rules.refusal('request');
    if (refusal) throw new NotAllowedError(refusal);

    return this.database.change(entityRef, async change => {
      const expiresAt = this.checkEnd(request.expiresAt, change.now);
      const findings = await findRequested(change, findingIds);
      refuseOverlap(await expireDue(change), findings);
      const exception: StoredException = {
        id: randomUUID(),
        kind: 'accept-value',
        entityRef,
        state: 'pending',
        reason,
        expiresAt,
        findings,
        requestedBy: actorOf(credentials),
        requestedAt: change.now,
      };
      await recordStep(change, exception, { actor: exception.requestedBy });
      return rules.present(exception);
    });
  }

  async act(
    credentials: UserCredentials,
    id: string,
    action: ExceptionAction,
    comment?: string,
  ): Promise<DriftException> {
    const known = await this.find(id);
    const rules = await this.rulesFor(credentials, known.entityRef);
    const refusal = rules.refusal(action, known);
    if (refusal) throw new NotAllowedError(refusal);

    return this.database.change(known.entityRef, async change => {
      await expireDue(change);
      // Read again under the lock, so that of two decisions at once only one finds it undecided.
      const current = (await readException(change.tx, id))!;
      if (!stateAllows(action, current))
        throw new ConflictError(`The exception is already ${current.state}`);
      if (action === 'approve') await refuseChangedValues(change, current);
      const actor = actorOf(credentials);
      const next = afterAction(current, action, {
        actor,
        comment,
        now: change.now,
      });
      await recordStep(change, next, { actor, comment });
      return rules.present(next);
    });
  }

  private async find(id: string): Promise<StoredException> {
    const exception = await readException(this.database.knex, id);
    if (!exception)
      throw new NotFoundError('There is no exception with this id');
    return exception;
  }

  private async rulesFor(
    credentials: BackstageCredentials,
    entityRef: string,
  ): Promise<ExceptionRules> {
    const entity = await this.access.entity(
      credentials,
      entityRef,
      driftStatusReadPermission,
    );
    return ExceptionRules.load(this.access, credentials, entity);
  }

  private checkEnd(expiresAt: string, now: string): string {
    const end = new Date(expiresAt);
    const latest = new Date(
      Date.parse(now) + this.settings.maxExceptionDurationMs,
    );
    if (end <= new Date(now))
      throw new InputError(`expiresAt: ${expiresAt} is in the past`);
    if (end > latest) {
      throw new InputError(
        `expiresAt: must be no later than ${latest.toISOString()} (drift.exceptions.maxDuration)`,
      );
    }
    return end.toISOString();
  }
}

async function findRequested(
  { tx, entityRef }: EntityChange,
  ids: string[],
): Promise<HashedFinding[]> {
  const stored = new Map(
    (await readFindings(tx, [entityRef])).map(finding => [finding.id, finding]),
  );
  return [...new Set(ids)].map(id => {
    const finding = stored.get(id);
    if (!finding)
      throw new InputError(
        `findingIds: ${entityRef} has no finding ${JSON.stringify(id)}; it may have been resolved`,
      );
    return {
      id,
      target: finding.target,
      liveHash: finding.liveHash,
      difference: finding.difference,
    };
  });
}

const nameOf = ({ difference: { resource, field } }: HashedFinding) =>
  `${resource.kind} ${resource.name} ${field}`.trim();

/** Only the same value overlaps: a finding that has changed can be requested again. */
function refuseOverlap(
  open: StoredException[],
  findings: HashedFinding[],
): void {
  for (const state of ['approved', 'pending'] as const) {
    const pins = byPin(open, state);
    const covered = findings.find(finding => pins.has(pinOf(finding)));
    if (covered) {
      throw new ConflictError(
        `${nameOf(covered)} already has the ${state} exception ${pins.get(pinOf(covered))?.id}`,
      );
    }
  }
}

async function refuseChangedValues(
  { tx, entityRef }: EntityChange,
  exception: StoredException,
): Promise<void> {
  const hashes = new Map(
    (await readFindings(tx, [entityRef])).map(({ id, liveHash }) => [
      id,
      liveHash,
    ]),
  );
  const changed = exception.findings.find(
    ({ id, liveHash }) => (hashes.get(id) ?? liveHash) !== liveHash,
  );
  if (changed) {
    throw new ConflictError(
      `${nameOf(changed)} has changed since the request. Reject this one; the new value needs its own.`,
    );
  }
}

function afterAction(
  exception: StoredException,
  action: ExceptionAction,
  { actor, comment, now }: { actor: string; comment?: string; now: string },
): StoredException {
  if (action === 'revoke')
    return {
      ...exception,
      state: 'revoked',
      revokedBy: actor,
      revokeComment: comment,
      closedAt: now,
    };
  const decided = {
    ...exception,
    decidedBy: actor,
    decidedAt: now,
    decisionComment: comment,
  };
  return action === 'approve'
    ? { ...decided, state: 'approved' }
    : { ...decided, state: 'rejected', closedAt: now };
}
