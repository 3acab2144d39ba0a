import { isDeepStrictEqual } from 'node:util';
import type { ClusterClient } from '../cluster/client';
import { listWorkloadPods } from '../cluster/workloadPods';
import type { Health } from '../health';
import { findPodTrouble } from '../health/builtin/podTrouble';
import type { Manifest } from '../model/manifest';

const FIRST_PAUSE_MS = 2000;
const LONGEST_PAUSE_MS = 30_000;

/** Reads one workload's pods until it is stopped, since a pod may fail with no change to its workload. */
export class PodPoll {
  trouble?: Health;
  readonly firstRead: Promise<void>;
  private timer?: NodeJS.Timeout;
  private stopped = false;

  constructor(
    private readonly client: ClusterClient,
    private readonly workload: Manifest,
    private readonly throttle: (read: () => Promise<void>) => Promise<void>,
    private readonly onChange: () => void,
  ) {
    this.firstRead = this.read(FIRST_PAUSE_MS);
  }

  stop(): void {
    this.stopped = true;
    clearTimeout(this.timer);
  }

  private read(pauseMs: number): Promise<void> {
    return this.throttle(async () => {
      if (this.stopped) return;
      // Without its pods, the workload keeps the verdict of its own status, which is not Healthy.
      const pods = await listWorkloadPods(this.client, this.workload).catch(
        () => [],
      );
      if (this.stopped) return;
      this.timer = setTimeout(
        () => this.read(Math.min(2 * pauseMs, LONGEST_PAUSE_MS)),
        pauseMs,
      ).unref();
      const trouble = findPodTrouble(pods, new Date());
      if (isDeepStrictEqual(trouble, this.trouble)) return;
      this.trouble = trouble;
      this.onChange();
    });
  }
}
