import {
  type DeclaredObject,
  type Json,
  type JsonMap,
  SourceError,
  get,
  getString,
  isMap,
  parseManifests,
} from 'backstage-plugin-drift-engine';
import type { LoadContext, LoadedSource } from 'backstage-plugin-drift-node';
import {
  type Application,
  isGit,
  leadingRevision,
  repositoryOf,
  sourcesOf,
} from '../application';
import { isPaused } from '../deployer';
import type { ArgoApi } from './ArgoApi';

const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';
const MASK = '++++++++';
const MASKED = "Argo CD's API does not give a Secret's values";

/** Takes the desired state as Argo CD rendered it. */
export async function loadFromApi(
  app: Application,
  api: ArgoApi,
  context: LoadContext,
): Promise<LoadedSource> {
  for (const { source } of sourcesOf(app))
    context.authorize(
      repositoryOf(source),
      isGit(source) ? source.targetRevision || 'HEAD' : undefined,
    );
  requireCurrentRender(app);
  const states = (await api.listManagedResources(app))
    .filter(item => !get(item, 'hook'))
    .map(item => ({
      label: `${getString(item, 'kind')} ${getString(item, 'name')}`,
      state: getString(item, 'targetState') ?? 'null',
    }))
    .filter(({ state }) => state !== 'null')
    .sort((a, b) => a.label.localeCompare(b.label));
  const objects = await context.memo(['api', states], async () =>
    states.map(({ label, state }) =>
      masked(parseState(state, `${label} from Argo CD ${api.name}`)),
    ),
  );
  return {
    revision: leadingRevision(app, app.status.sync),
    desired: { objects, skippedFiles: [] },
  };
}

/** The API answers from a cache, which outlives a failed or paused comparison. */
function requireCurrentRender(app: Application): void {
  const { sync, conditions } = app.status;
  if (isPaused(app))
    throw new SourceError(
      'Argo CD does not reconcile this Application (skip-reconcile), so its desired state may be stale',
    );
  const failure = conditions?.find(
    ({ type }) => type === 'ComparisonError' || type === 'InvalidSpecError',
  );
  if (failure || !sync?.status || sync.status === 'Unknown')
    throw new SourceError(
      `Argo CD has no current render of this Application${failure ? ` (${failure.type})` : ''}. Its own page says why.`,
    );
}

function parseState(state: string, origin: string): DeclaredObject {
  try {
    const [{ manifest }] = parseManifests(Buffer.from(state), origin);
    return { manifest, origin };
  } catch {
    throw new SourceError(`${origin} is not a Kubernetes object`);
  }
}

const entriesOf = (value: Json | undefined) =>
  Object.entries(isMap(value) ? value : {});

/** Argo CD masks Secrets too, but has let invalid ones through. */
function masked(object: DeclaredObject): DeclaredObject {
  const { apiVersion, kind, metadata, type, immutable, data, stringData } =
    object.manifest;
  if (apiVersion !== 'v1' || kind !== 'Secret') return object;
  const keys = [
    ...new Set(
      [...entriesOf(data), ...entriesOf(stringData)].map(([key]) => key),
    ),
  ];
  const annotations = entriesOf(metadata.annotations).filter(
    ([key]) => key !== LAST_APPLIED,
  );
  const kept: JsonMap = {
    ...(type !== undefined && { type }),
    ...(immutable !== undefined && { immutable }),
    data: Object.fromEntries(keys.map(key => [key, MASK])),
  };
  return {
    origin: object.origin,
    manifest: {
      apiVersion,
      kind,
      metadata: { ...metadata, annotations: Object.fromEntries(annotations) },
      ...kept,
    },
    unknownFields: [
      ...keys.map(key => ['data', key]),
      ...annotations
        .filter(([, value]) => /^\++$/.test(String(value)))
        .map(([key]) => ['metadata', 'annotations', key]),
    ].map(path => ({ path, reason: MASKED })),
  };
}
