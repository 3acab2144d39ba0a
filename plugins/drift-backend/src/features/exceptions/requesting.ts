import { ConflictError, InputError, NotAllowedError } from '@backstage/errors';
import type { Knex } from 'knex';
import { randomUUID } from 'node:crypto';
import { readClaims } from '../../database/claims';
import type { EntityChange } from '../../database/Database';
import { expireDue, recordStep } from '../../database/exceptionSteps';
import { readFindings } from '../../database/findings';
import { readAllTargets } from '../../database/targets';
import type { CallerRules } from '../../model/access/CallerRules';
import {
  type StoredException,
  covers,
  pauses,
} from '../../model/exceptions/exception';
import { policiesFor } from '../../model/exceptions/policies';
import { type StoredFinding, nameOf } from '../../model/finding';
import { namespacesLeft } from '../../model/scopes/claims';
import type { Settings } from '../../model/settings';
import type { StoredState } from '../../model/status/entityState';
import { shift } from '../../util/durations';
import type { ExceptionBody } from './requests';
import { subjectOf } from './subjects';

/** The exception that a request asks for, before any check. */
export function draftException(
  request: ExceptionBody,
  { targets, findings }: Pick<StoredState, 'targets' | 'findings'>,
  { actor, now }: { actor: string; now: string },
): StoredException {
  const {
    kind = 'accept-value',
    entityRef,
    reason,
    ticketUrl,
    renews,
  } = request;
  return {
    id: randomUUID(),
    kind,
    entityRef,
    state: 'pending',
    reason,
    ticketUrl,
    renews,
    breakGlass: request.breakGlass || undefined,
    expiresAt: new Date(request.expiresAt).toISOString(),
    requestedBy: actor,
    requestedAt: now,
    approvals: [],
    ...subjectOf(request, { entityRef, targets, findings }),
  };
}

export async function recordRequest(
  change: EntityChange,
  request: ExceptionBody & Pick<StoredException, 'widerHold'>,
  { rules, settings }: { rules: CallerRules; settings: Settings },
): Promise<StoredException> {
  const { tx, entityRef, now } = change;
  const { renews, breakGlass, widerHold } = request;
  const actor = rules.caller.userRef!;
  const findings = await readFindings(tx, [entityRef]);
  const targets = await readAllTargets(tx, [entityRef]);
  const pending = {
    ...draftException(request, { targets, findings }, { actor, now }),
    widerHold,
  };
  if (!rules.caller.isAdmin)
    await requireClaims(tx, pending, rules.roles.owners[0]);
  checkEnd(pending, request.expiresAt, settings);
  const open = await expireDue(change);
  checkRenewal(pending, open);
  refuseOverlap(
    pending,
    open.filter(({ id }) => id !== renews),
    findings,
  );
  if (!breakGlass) {
    await recordStep(change, pending, { actor });
    return pending;
  }

  const refusal = rules.grantRefusal(pending);
  if (refusal) throw new NotAllowedError(refusal);
  const inForce = { ...pending, state: 'approved' as const, reviewDueAt: now };
  // Nobody approved it, so the journal has the request alone.
  await recordStep(change, inForce, { actor, type: 'exception.requested' });
  return inForce;
}

/** A new owner must not pause or excuse what was read for another team. */
async function requireClaims(
  tx: Knex,
  { entityRef, places }: StoredException,
  owner?: string,
): Promise<void> {
  const closed = namespacesLeft(
    await readClaims(tx, { entityRefs: [entityRef] }),
    owner,
  );
  const place = places.find(
    ({ namespace }) => namespace && closed.includes(namespace),
  );
  if (place)
    throw new NotAllowedError(
      `The claim on namespace ${place.namespace} is not confirmed for this entity's owner`,
    );
}

function checkEnd(
  exception: StoredException,
  asGiven: string,
  settings: Settings,
): void {
  const { kind, requestedAt, expiresAt } = exception;
  const end = Date.parse(expiresAt);
  if (end <= Date.parse(requestedAt))
    throw new InputError(`expiresAt: ${asGiven} is in the past`);
  const caps: Array<[number, string]> = [
    kind === 'pause'
      ? [settings.maxPauseDurationMs, 'drift.exceptions.maxPauseDuration']
      : [settings.maxExceptionDurationMs, 'drift.exceptions.maxDuration'],
    ...policiesFor(settings.policies, exception).map(
      ({ name, maxDurationMs = Infinity }): [number, string] => [
        maxDurationMs,
        `maxDuration of the policy ${name}`,
      ],
    ),
  ];
  const [[capMs, source]] = caps.sort(([a], [b]) => Math.sign(a - b) || 0);
  const latest = shift(requestedAt, capMs);
  if (end > Date.parse(latest))
    throw new InputError(
      `expiresAt: must be no later than ${latest} (${source})`,
    );
}

/** A renewal ends the old exception, so it must be about the same thing. */
function checkRenewal(renewal: StoredException, open: StoredException[]): void {
  if (!renewal.renews) return;
  const old = open.find(({ id }) => id === renewal.renews);
  if (old?.state !== 'approved')
    throw new InputError(
      `renews: ${renewal.entityRef} has no such exception in force`,
    );
  const isSameSubject =
    old.kind === 'accept-value'
      ? renewal.findings.some(({ id }) =>
          old.findings.some(was => was.id === id),
        )
      : old.places[0].target === renewal.places[0].target &&
        old.handOver?.manager === renewal.handOver?.manager;
  if (old.kind !== renewal.kind || !isSameSubject)
    throw new InputError('renews: that exception is about something else');
}

/** Only the same value overlaps: a finding that has changed can be requested again. */
function refuseOverlap(
  exception: StoredException,
  open: StoredException[],
  current: StoredFinding[],
): void {
  const inForceFirst = [...open].sort((a, b) => a.state.localeCompare(b.state));
  for (const other of inForceFirst) {
    const shared = sharedWith(exception, other, current);
    if (shared)
      throw new ConflictError(
        `${shared} already has the ${other.state} exception ${other.id}`,
      );
  }
}

function sharedWith(
  { kind, findings, places, handOver, breakGlass, expiresAt }: StoredException,
  other: StoredException,
  current: StoredFinding[],
): string | undefined {
  const [{ target, cluster }] = places;
  if (kind === 'accept-value') {
    const covered = findings.find(({ id }, index) =>
      covers(
        other,
        current.find(finding => finding.id === id)!,
        places[index].cluster,
      ),
    );
    return covered && nameOf(covered);
  }
  if (handOver) {
    const isSame =
      other.places[0].cluster === cluster &&
      Object.entries({ ...other.handOver, ...handOver }).every(
        ([key]) =>
          other.handOver?.[key as keyof typeof handOver] ===
          handOver[key as keyof typeof handOver],
      );
    return isSame ? 'This rule' : undefined;
  }
  // In an incident, neither a waiting request nor a pause about to end may stand in the way.
  const isEnough = other.state === 'approved' && other.expiresAt >= expiresAt;
  return pauses(other, { name: target, cluster }) && (!breakGlass || isEnough)
    ? `Target ${target}`
    : undefined;
}
