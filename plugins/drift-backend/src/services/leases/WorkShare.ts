import { isDeepStrictEqual } from 'node:util';
import { LEASE_MS } from '../../database/leases';
import { shift } from '../../util/durations';

/** Which of the work is one replica's. Each replica works it out alone, from the clusters that it knows. */
export class WorkShare {
  private readonly freeSince = new Map<string, string>();
  private readonly adopted = new Set<string>();

  constructor(
    private readonly own: string,
    private readonly replicas: string[],
    private readonly work: string[],
  ) {}

  /** A new share if the replicas or the work have changed. */
  among(replicas: string[], work: string[]): WorkShare {
    return isDeepStrictEqual([replicas, work], [this.replicas, this.work])
      ? this
      : new WorkShare(this.own, replicas, work);
  }

  /** Replicas that know different clusters may leave work to each other, so each adopts what stays free. */
  share(taken: Set<string>, now: string): string[] {
    const { own, replicas, work, freeSince, adopted } = this;
    for (const name of work) {
      const since = freeSince.get(name) ?? now;
      if (taken.has(name)) freeSince.delete(name);
      else if (now < shift(since, LEASE_MS)) freeSince.set(name, since);
      else adopted.add(name);
    }
    return work.filter(
      (name, index) =>
        replicas[index % replicas.length] === own || adopted.has(name),
    );
  }
}
