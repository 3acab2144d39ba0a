import type { SelfHeal } from 'backstage-plugin-drift-common';
import {
  groupKindOf,
  holdsMuch,
  resourceKey,
} from 'backstage-plugin-drift-engine';
import { MINUTE_MS, shift } from '../../util/durations';
import { type StoredException, mayCover } from '../exceptions/exception';
import { selects } from '../scopes/places';
import {
  type CurrentEntity,
  type CurrentFinding,
  type CurrentTarget,
  whyNotWritable,
} from '../status/currentEntity';
import { type StoredWrite } from '../write';
import type { HealHold } from './hold';
import { type HealSettings, placeOf, selfHealOf } from './settings';

export const FIGHT = { heals: 5, withinMs: 10 * MINUTE_MS };

/** `fight`: it has been healed too often. Undefined where the mode is `notify`. */
export type Verdict =
  { dueAt: string } | { held: string } | { fight: true } | undefined;

export interface HealHistory {
  /** Of all entities, in the last hour, newest first. */
  heals: StoredWrite[];
  reverts: StoredWrite[];
  holds: HealHold[];
  halt?: string;
}

const NOT_A_LIVE_EDIT = {
  'git-change': 'Git is ahead of the cluster, and self-heal does not deploy',
  controller: 'A controller wrote it, and would write it again',
  unknown: 'It is not known to be an edit in the cluster',
};

// One that the cluster refused changed nothing: it uses no budget, and nobody fought it.
const mayBeMade = ({ state }: StoredWrite) => state !== 'failed';

/** Whether and when each finding of an entity may be healed, as far as the database can tell. */
export class HealPolicy {
  constructor(
    private readonly settings: HealSettings,
    readonly entity: CurrentEntity,
    private readonly history: HealHistory,
  ) {}

  describe(target: CurrentTarget): SelfHeal {
    const own = selfHealOf(this.settings, this.entity.entityRef, target);
    if (own.mode === 'notify') return own;
    const { namespace } = target;
    const typical = { apiVersion: 'v1', kind: 'objects', namespace, name: '*' };
    const isGranted = !target.grant.toObject(typical);
    const offBecause =
      this.whyOff(target) ??
      this.freezeAt(target) ??
      (isGranted ? undefined : `No scope lets Drift write in ${namespace}`);
    return { ...own, offBecause };
  }

  judge(finding: CurrentFinding): Verdict {
    const { entityRef, targets } = this.entity;
    const { resource } = finding.difference;
    const target = targets.find(({ name }) => name === finding.target)!;
    const rule = selfHealOf(this.settings, entityRef, target, resource);
    if (rule.mode === 'notify' || target.report) return undefined;
    const held =
      this.whyOff(target) ??
      this.freezeAt(target, finding) ??
      this.whyHandedOver(finding, target) ??
      whyNeverHealed(finding, rule, target) ??
      target.grant.toObject(resource)?.message ??
      this.whyNotNow(finding, target);
    if (held) return { held };

    const attempts = this.recentAttemptsAt(finding);
    const heals = attempts.filter(mayBeMade);
    // Until the watch reports the last heal, the stored finding is the one that it ended.
    if (heals.length >= FIGHT.heals && finding.changedAt > heals[0].at)
      return { fight: true };
    const { delayMs } = this.settings;
    const backoffMs = ((2 ** attempts.length - 1) * delayMs) / 5;
    const [latest] = [finding.changedAt, attempts[0]?.at ?? '']
      .sort()
      .reverse();
    return { dueAt: shift(latest, delayMs + backoffMs) };
  }

  private whyOff(target: CurrentTarget): string | undefined {
    const { deployer, pause, deployedRevision, name } = target;
    const { halt } = this.history;
    const { perTarget, total } = this.settings.budget;
    if (deployer) return `${deployer.name} deploys it, and is its one writer`;
    const obstacle = halt ?? whyNotWritable(target);
    if (obstacle) return obstacle;
    if (pause) return 'The target is paused';
    if (!deployedRevision)
      return 'No deployed revision is known until the cluster has matched Git once';
    const heals = this.history.heals.filter(mayBeMade);
    const own = heals.filter(
      heal => heal.entityRef === this.entity.entityRef && heal.target === name,
    );
    if (own.length >= perTarget)
      return `The target has used its budget of ${perTarget} heals in an hour`;
    return heals.length >= total
      ? `Drift has used its budget of ${total} heals in an hour`
      : undefined;
  }

  private freezeAt(target: CurrentTarget, finding?: CurrentFinding) {
    const place = placeOf(target, finding?.difference.resource);
    const freeze = this.settings.freezes.find(
      window => selects(window, place) && window.isOn(this.entity.now),
    );
    return freeze && `The freeze "${freeze.name}" is on`;
  }

  private whyHandedOver(finding: CurrentFinding, { cluster }: CurrentTarget) {
    const rule = this.entity.exceptions.find(
      one => one.state === 'approved' && mayCover(one, finding, cluster),
    )?.handOver;
    return rule && !finding.exceptionId
      ? `The field is handed over to ${rule.manager}, which may have made this change: Kubernetes records no writer for a removal or a scale to zero`
      : undefined;
  }

  private whyNotNow(
    finding: CurrentFinding,
    { cluster }: CurrentTarget,
  ): string | undefined {
    const { exceptions, now } = this.entity;
    if (finding.exceptionId) return 'An exception covers it';
    const concerns = (request: StoredException) =>
      request.id === finding.pendingExceptionId ||
      request.target === finding.target ||
      mayCover(request, finding, cluster);
    const isAwaited = exceptions.some(
      request =>
        request.state === 'pending' &&
        concerns(request) &&
        request.requestedAt > shift(now, -this.settings.pendingHoldMs),
    );
    if (isAwaited) return 'A request for an exception awaits its decision';
    return this.history.holds.find(
      ({ findingId, liveHash = finding.liveHash }) =>
        findingId === finding.id && liveHash === finding.liveHash,
    )?.reason;
  }

  /** A revert by a person starts the count afresh. */
  private recentAttemptsAt({ id }: CurrentFinding): StoredWrite[] {
    const concerns = ({ findingIds }: StoredWrite) => findingIds.includes(id);
    const windowStart = shift(this.entity.now, -FIGHT.withinMs);
    const revertedAt = this.history.reverts.find(concerns)?.at ?? '';
    return this.history.heals.filter(
      heal => concerns(heal) && heal.at > windowStart && heal.at > revertedAt,
    );
  }
}

export function whyNeverHealed(
  { difference: { type, cause, resource } }: CurrentFinding,
  { prune }: SelfHeal,
  { conflicts = [], revision, deployedRevision }: CurrentTarget,
): string | undefined {
  if (
    conflicts.some(one => resourceKey(one.resource) === resourceKey(resource))
  )
    return 'Two tools or entities claim the object';
  if (type === 'unmanaged') return 'It is in no source, so a person decides';
  if (type === 'extraneous') {
    if (holdsMuch(resource)) return `A ${resource.kind} is never pruned`;
    if (!prune) return 'Pruning is off';
    // What still runs may need the object.
    return revision === deployedRevision
      ? undefined
      : 'The newest commit is not deployed yet, and pruning waits for that';
  }
  if (type === 'missing' && groupKindOf(resource) === 'batch/Job')
    return 'Creating a Job would run it again';
  // Whether it was deleted shows once the deployed revision is read.
  if (type === 'missing' && cause === 'unknown') return undefined;
  return cause === 'live-edit' ? undefined : NOT_A_LIVE_EDIT[cause];
}
