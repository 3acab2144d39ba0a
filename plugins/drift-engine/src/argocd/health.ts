import { isBuiltinGroup } from '../health/builtin';
import type { ReportedHealth } from '../health/reportedHealth';
import { isHealthStatus } from '../health/status';
import type { HealthScript } from '../healthScripts/HealthScript';
import { type Json, getString, isMap } from '../model/json';
import { groupOf } from '../model/manifest';
import { parseYamlMap } from '../render/files';
import type { DeclaredObject } from '../sources/desiredState';
import type { ArgoApi } from './api/ArgoApi';
import { type Application, namespaceOf } from './application';

const ALL_KINDS = 'resource.customizations';
const ONE_KIND = `${ALL_KINDS}.health.`;

/** The Lua checks of `argocd-cm`. A kind's own key beats the older map of all kinds. */
export function readHealthScripts(
  argoConfig: Json | undefined,
): HealthScript[] {
  const own = Object.entries(isMap(argoConfig) ? argoConfig : {})
    .filter(([key]) => key.startsWith(ONE_KIND))
    .map(([key, lua]) => ({
      kinds: key.slice(ONE_KIND.length).replace('_', '/'),
      lua: getString(lua),
    }));
  const text = getString(argoConfig, ALL_KINDS);
  const older = Object.entries(
    text ? parseYamlMap(text, `argocd-cm ${ALL_KINDS}`) : {},
  ).map(([kinds, entry]) => ({ kinds, lua: getString(entry, 'health.lua') }));
  return [...own, ...older].flatMap(({ kinds, lua }) =>
    lua ? { kinds, lua, origin: `argocd-cm for ${kinds}` } : [],
  );
}

/** Since 3.0 Argo CD keeps its verdicts out of the Application, and only its API has them. */
async function listVerdicts(
  app: Application,
  api: ArgoApi | undefined,
  hasScripts: boolean,
): Promise<Json[]> {
  const { resources = [], resourceHealthSource } = app.status;
  if (resourceHealthSource !== 'appTree') return resources;
  const mayKnowMore =
    !hasScripts || resources.some(({ group = '' }) => !isBuiltinGroup(group));
  // Without them each object still has Drift's own reading.
  return api && mayKnowMore ? api.listTreeNodes(app).catch(() => []) : [];
}

function toReported(entry: Json, app: Application): ReportedHealth | undefined {
  const status = getString(entry, 'health', 'status');
  if (!isHealthStatus(status) || status === 'Missing') return undefined;
  // An error of Argo CD's own may quote anything.
  const message = status !== 'Unknown' && getString(entry, 'health', 'message');
  return {
    status,
    message: message || `Argo CD reports it as ${status}`,
    resourceVersion: getString(entry, 'resourceVersion'),
    asOf:
      app.status.resourceHealthSource === 'appTree'
        ? undefined
        : app.status.reconciledAt,
  };
}

/** Gives each object Argo CD's verdict on its health. */
export async function withArgoHealth(
  objects: DeclaredObject[],
  app: Application,
  { api, argoConfig }: { api?: ArgoApi; argoConfig?: Json },
): Promise<DeclaredObject[]> {
  const entries = await listVerdicts(app, api, argoConfig !== undefined);
  const verdicts = new Map(
    entries.map(entry => [
      ['group', 'kind', 'name', 'namespace']
        .map(key => getString(entry, key))
        .join(),
      toReported(entry, app),
    ]),
  );
  return objects.map(object => {
    const { apiVersion, kind, metadata } = object.manifest;
    const verdictIn = (namespace: string) =>
      verdicts.get(
        [groupOf(apiVersion), kind, metadata.name, namespace].join(),
      );
    const reportedHealth =
      verdictIn(metadata.namespace || namespaceOf(app)) ?? verdictIn('');
    return reportedHealth ? { ...object, reportedHealth } : object;
  });
}
