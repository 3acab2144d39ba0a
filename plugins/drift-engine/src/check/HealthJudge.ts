import limitConcurrency from 'p-limit';
import type { ClusterClient } from '../cluster/client';
import { isWorkload } from '../cluster/workloadPods';
import { type Health, assessHealth } from '../health';
import { isStatusBlank } from '../health/general/absentStatus';
import type { Manifest } from '../model/manifest';
import type { HealthOf } from './checker';
import type { CheckOptions } from './options';
import type { Plan, PlannedObject } from './plan';
import { PodPoll } from './PodPoll';

const PARALLEL_POD_READS = 4;

function hasStatus({ placement }: PlannedObject): boolean | undefined {
  if (placement.is !== 'served') return undefined;
  // A schema that keeps unknown fields does not tell whether the kind has a status.
  const { schema } = placement.traits;
  return (
    schema.declares('status') || (schema.field('status') ? undefined : false)
  );
}

/**
 * Judges the health of one target's objects. It answers at once with what it knows, asks for the
 * rest in the background, and calls `onChange` when it knows more.
 */
export class HealthJudge {
  private readonly polls = new Map<string, PodPoll>();
  private readonly polled = new Set<string>();
  private readonly throttle = limitConcurrency(PARALLEL_POD_READS);

  constructor(
    private readonly client: ClusterClient,
    private readonly options: CheckOptions,
    private readonly onChange = () => {},
  ) {}

  /** `check` must ask about all of the plan's objects: what it leaves out is forgotten. */
  round<T>(_plan: Plan, now: Date, check: (healthOf: HealthOf) => T): T {
    const result = check((object, live) =>
      this.withPods(
        live,
        assessHealth(live, {
          now,
          checks: this.options.healthChecks,
          hasStatus: hasStatus(object),
        }),
      ),
    );
    this.forgetUnasked();
    return result;
  }

  /** Waits for all answers, and closes. */
  async once<T>(plan: Plan, check: (healthOf: HealthOf) => T): Promise<T> {
    try {
      const result = this.round(plan, new Date(), check);
      if (!this.polls.size) return result;
      await Promise.all([...this.polls.values()].map(poll => poll.firstRead));
      return this.round(plan, new Date(), check);
    } finally {
      this.close();
    }
  }

  close(): void {
    this.polled.clear();
    this.forgetUnasked();
  }

  private withPods(live: Manifest, health?: Health): Health | undefined {
    const isUnready =
      health?.status === 'Progressing' || health?.status === 'Degraded';
    if (!isUnready || !isWorkload(live) || isStatusBlank(live)) return health;
    const key = `${live.metadata.uid} ${live.metadata.generation}`;
    const poll =
      this.polls.get(key) ??
      new PodPoll(this.client, live, this.throttle, this.onChange);
    this.polls.set(key, poll);
    this.polled.add(key);
    if (!poll.trouble) return health;
    return health.status === 'Degraded'
      ? { ...health, message: `${poll.trouble.message}. ${health.message}` }
      : poll.trouble;
  }

  private forgetUnasked(): void {
    for (const [key, poll] of this.polls) {
      if (this.polled.has(key)) continue;
      poll.stop();
      this.polls.delete(key);
    }
    this.polled.clear();
  }
}
