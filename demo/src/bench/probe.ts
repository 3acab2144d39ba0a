// Loaded into the portal's process. At SIGUSR2 it logs what happened there since the last one.
import { subscribe } from 'node:diagnostics_channel';
import files from 'node:fs';
import { Session } from 'node:inspector';
import type { ClientRequest } from 'node:http';
import { monitorEventLoopDelay } from 'node:perf_hooks';

export interface Reading {
  rss: number;
  heap: number;
  cpuMs: number;
  delayP99Ms: number;
  delayMaxMs: number;
  sourceFilesRead: number;
  /** Runs of Helm and Kustomize since the process started. */
  renders: number;
  clusterRequests: number;
}

const delay = monitorEventLoopDelay({ resolution: 5 });
const zero = () => ({ sourceFilesRead: 0, clusterRequests: 0 });
let counts = zero();
let renders = 0;
let cpu = process.cpuUsage();

function observe<Target extends object>(
  target: Target,
  onCall: (args: unknown[]) => void,
): Target {
  return new Proxy(target, {
    apply(original, self, args) {
      onCall(args);
      return Reflect.apply(original as () => unknown, self, args);
    },
  });
}

files.readFileSync = observe(files.readFileSync, ([path]) => {
  if (String(path).includes('drift-git-')) counts.sourceFilesRead++;
});
subscribe('drift.launch', command => {
  if (/\b(helm,template|kustomize,build)\b/.test(String(command))) renders++;
});
subscribe('http.client.request.start', message => {
  const { request } = message as { request: ClientRequest };
  if (request.protocol === 'https:') counts.clusterRequests++;
});
console.log(`Process ${process.pid}`);
delay.enable();

const profileFolder = process.env.DRIFT_BENCH_PROFILES;
const profiler = new Session();
if (profileFolder) {
  profiler.connect();
  profiler.post('Profiler.enable');
  profiler.post('Profiler.start');
}

/** One for each period in which the portal was busy. */
function writeProfile(cpuMs: number): void {
  profiler.post('Profiler.stop', (_error, { profile }) => {
    const name = `${Date.now()}-${Math.round(cpuMs)}ms.cpuprofile`;
    if (cpuMs > 500)
      files.writeFileSync(`${profileFolder}/${name}`, JSON.stringify(profile));
  });
  profiler.post('Profiler.start');
}

process.on('SIGUSR2', () => {
  const { user, system } = process.cpuUsage(cpu);
  const period = {
    ...counts,
    renders,
    cpuMs: (user + system) / 1000,
    delayP99Ms: delay.percentile(99) / 1e6,
    delayMaxMs: delay.max / 1e6,
  };
  if (profileFolder) writeProfile(period.cpuMs);
  globalThis.gc?.();
  const { rss, heapUsed: heap } = process.memoryUsage();
  // The collection's own pause must not count.
  setTimeout(() => {
    counts = zero();
    cpu = process.cpuUsage();
    delay.reset();
    console.log(`Reading ${JSON.stringify({ ...period, rss, heap })}`);
  }, 50);
});
