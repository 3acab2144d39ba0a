import {
  type Json,
  type Manifest,
  type ResourceRef,
  compileGlob,
  get,
  getList,
  getString,
  parseDuration,
  parseLabelSelector,
  refOf,
} from 'backstage-plugin-drift-engine';
import type { HoldScope, ReadObject } from 'backstage-plugin-drift-node';
import { CronExpressionParser } from 'cron-parser';
import { loadAll } from 'js-yaml';

// Argo CD's clock may be behind the portal's.
const LEAD_MINUTES = 10;

export const projectOf = (app: Manifest): ResourceRef => ({
  apiVersion: app.apiVersion,
  kind: 'AppProject',
  namespace:
    getString(app, 'status', 'controllerNamespace') ?? app.metadata.namespace,
  name: getString(app, 'spec', 'project') || 'default',
});

function isAssigned(window: Json, app: Manifest): boolean {
  const destination = (key: string) =>
    getString(app, 'spec', 'destination', key);
  const results = Object.entries({
    applications: [app.metadata.name],
    clusters: [destination('name'), destination('server')].filter(Boolean),
    namespaces: [destination('namespace')],
  })
    .filter(([key]) => getList(window, key).length)
    .map(([key, names]) =>
      getList(window, key).some(pattern =>
        names.some(name => compileGlob(String(pattern)).test(name ?? '')),
      ),
    );
  return get(window, 'andOperator')
    ? results.length > 0 && results.every(Boolean)
    : results.some(Boolean);
}

const windowsOf = (app: Manifest, projects: Json[]) =>
  projects
    .flatMap(project => getList(project, 'spec', 'syncWindows'))
    .filter(window => isAssigned(window, app));

function isActive(window: Json, now: Date): boolean {
  const duration = getString(window, 'duration') ?? '';
  const nanoseconds = parseDuration(duration);
  if (nanoseconds === undefined)
    throw new Error(`A sync window has the invalid duration "${duration}"`);
  const start = CronExpressionParser.parse(
    getString(window, 'schedule') ?? '',
    {
      currentDate: now.getTime() - nanoseconds / 1e6,
      tz: getString(window, 'timeZone') || 'UTC',
    },
  ).next();
  return start.getTime() < now.getTime();
}

function selectorText(selector: Json | undefined): string {
  const labels = Object.entries(get(selector, 'matchLabels') ?? {});
  const expressions = getList(selector, 'matchExpressions').map(expression => {
    const [key, operator] = ['key', 'operator'].map(name =>
      getString(expression, name),
    );
    if (operator === 'Exists') return key;
    if (operator === 'DoesNotExist') return `!${key}`;
    return `${key} ${operator?.toLowerCase()} (${getList(expression, 'values')})`;
  });
  return [...labels.map(label => label.join('=')), ...expressions].join();
}

/** A project also has the windows of the global projects whose selectors fit it. */
export async function readProjects(own: ResourceRef, read: ReadObject) {
  const project = await read(own);
  if (!project) return [];
  const config = await read({
    ...own,
    apiVersion: 'v1',
    kind: 'ConfigMap',
    name: 'argocd-cm',
  });
  const [globals] = loadAll(
    getString(config, 'data', 'globalProjects') ?? '',
  ) as Json[];
  const inherited = getList(globals)
    .filter(entry =>
      parseLabelSelector(selectorText(get(entry, 'labelSelector')))(
        project.metadata.labels,
      ),
    )
    .map(entry =>
      read({ ...own, name: getString(entry, 'projectName') ?? '' }),
    );
  return [project, ...(await Promise.all(inherited))].filter(
    one => one !== undefined,
  );
}

/** In the form in which Argo CD's API tells them. */
export async function readWindows(
  address: ResourceRef,
  read: ReadObject,
  now: Date,
): Promise<Json> {
  const app = await read(address);
  if (!app) return {};
  const assignedWindows = windowsOf(
    app,
    await readProjects(projectOf(app), read),
  );
  const activeWindows = assignedWindows.filter(window => isActive(window, now));
  return { assignedWindows, activeWindows };
}

/** Names the window that forbids a person's sync now. */
export function whyWindowsForbid(windows: Json): string | undefined {
  const ofKind = (list: string, kind: string) =>
    getList(windows, list).filter(window => get(window, 'kind') === kind);
  const firstStrict = (some: Json[]) => {
    const window = some.find(one => !get(one, 'manualSync'));
    return (
      window && `"${get(window, 'schedule')}" for ${get(window, 'duration')}`
    );
  };
  const denying = ofKind('activeWindows', 'deny');
  if (denying.length) {
    const name = firstStrict(denying);
    return name
      ? `Argo CD's deny window ${name} forbids changes now`
      : undefined;
  }
  if (ofKind('activeWindows', 'allow').length) return undefined;
  const name = firstStrict(ofKind('assignedWindows', 'allow'));
  return name
    ? `Argo CD allows changes only in its sync window ${name}`
    : undefined;
}

/** Stops one Application's automatic syncs. It ends by itself, also if the portal is down then. */
export function denyWindow(
  app: Manifest,
  projects: Json[],
  { since, until }: HoldScope,
): Json {
  const isRestricted = windowsOf(app, projects).some(
    window => get(window, 'kind') === 'allow' && !get(window, 'manualSync'),
  );
  const start = new Date(since);
  start.setUTCMinutes(start.getUTCMinutes() - LEAD_MINUTES, 0, 0);
  return {
    kind: 'deny',
    schedule: `${start.getUTCMinutes()} ${start.getUTCHours()} ${start.getUTCDate()} ${start.getUTCMonth() + 1} *`,
    duration: `${Math.ceil((Date.parse(until) - start.getTime()) / 1000)}s`,
    timeZone: 'UTC',
    applications: [refOf(app).name],
    // A deny window that lets people sync would overrule the allow windows that do not.
    ...(!isRestricted && { manualSync: true }),
  };
}
