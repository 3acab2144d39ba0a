import type { ControlPlane } from 'drift-testbed';
import { readFileSync } from 'node:fs';
import { Agent, request } from 'node:https';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

interface Pod {
  metadata: { name: string; namespace: string };
  spec: {
    restartPolicy: string;
    containers: Array<{ name: string; image: string }>;
  };
  status: { phase: string };
}

const POLL_MS = 300;

function statusFor({ spec }: Pod): object {
  if (spec.restartPolicy !== 'Always') return { phase: 'Succeeded' };
  const now = new Date().toISOString();
  const containerStatuses = spec.containers.map(({ name, image }) => {
    const ready = !image.includes('broken');
    const state = ready
      ? { running: { startedAt: now } }
      : { waiting: { reason: 'CrashLoopBackOff' } };
    return {
      name,
      image,
      imageID: '',
      ready,
      started: ready,
      restartCount: ready ? 0 : 5,
      state,
    };
  });
  const status = containerStatuses.every(({ ready }) => ready)
    ? 'True'
    : 'False';
  return {
    phase: 'Running',
    conditions: [{ type: 'Ready', status, lastTransitionTime: now }],
    containerStatuses,
  };
}

/** Stands in for a kubelet: new pods turn ready, unless an image's name holds "broken". */
export async function setPodStatuses(
  cluster: ControlPlane,
  signal: AbortSignal,
): Promise<void> {
  const agent = new Agent({
    ca: readFileSync(cluster.caFile),
    keepAlive: true,
  });
  const headers = {
    Authorization: `Bearer ${cluster.adminToken}`,
    'Content-Type': 'application/merge-patch+json',
  };
  const call = (method: string, path: string, body?: object) =>
    new Promise<unknown>((resolve, reject) => {
      request(
        `${cluster.url}/api/v1${path}`,
        { method, agent, headers },
        response => resolve(json(response)),
      )
        .on('error', reject)
        .end(body && JSON.stringify(body));
    });
  const startPendingPods = async () => {
    const { items = [] } = (await call(
      'GET',
      '/pods?fieldSelector=status.phase%3DPending',
    )) as { items?: Pod[] };
    for (const pod of items) {
      const { namespace, name } = pod.metadata;
      await call(
        'PATCH',
        `/namespaces/${namespace}/pods/${name}/status?fieldManager=kubelet`,
        { status: statusFor(pod) },
      );
    }
  };

  while (!signal.aborted) {
    // A failed round is made up for by the next.
    await startPendingPods().catch(() => {});
    await sleep(POLL_MS);
  }
  agent.destroy();
}
