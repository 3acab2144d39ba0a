import { isDeepStrictEqual } from 'node:util';
import { SourceError } from '../../model/errors';
import { type Json, get, getString, isMap, parseJson } from '../../model/json';
import type { Manifest } from '../../model/manifest';
import type { SourceAccess } from '../../sources/deployment';
import type { DeclaredObject, DesiredState } from '../../sources/desiredState';
import {
  type Application,
  type RenderedApplication,
  isGit,
  repositoryOf,
  revisionsIn,
  sourcesOf,
} from '../application';
import { isPaused } from '../argoStatus';
import { deployedSourcesOf } from '../deployment';
import type { ArgoApi } from './ArgoApi';
import { MASK, differingMasks, masked } from './secrets';

const TRACKING = ['tracking-id', 'installation-id'].map(
  name => `argocd.argoproj.io/${name}`,
);

/** Takes the desired state as Argo CD rendered it. */
export async function loadFromApi(
  app: Application,
  api: ArgoApi,
  context: SourceAccess,
): Promise<RenderedApplication> {
  authorize(app, context);
  requireCurrentRender(app);
  const states = (await api.listManagedResources(app))
    .filter(item => !get(item, 'hook'))
    .map(item => ({
      label: `${getString(item, 'kind')} ${getString(item, 'name')}`,
      state: getString(item, 'targetState') ?? 'null',
      differing: differingMasks(item),
    }))
    .filter(({ state }) => state !== 'null')
    .sort((a, b) => a.label.localeCompare(b.label));
  const objects = await context.memo(['api', states], async () =>
    states.map(({ label, state, differing }) =>
      masked(parseState(state, `${label} from Argo CD ${api.name}`), differing),
    ),
  );
  return {
    revisions: revisionsIn(app.status.sync).map(revision => ({ revision })),
    desired: asDesired(objects),
  };
}

/** Has Argo CD render the revisions of the last deployment. */
export async function loadDeployedFromApi(
  app: Application,
  api: ArgoApi,
  context: SourceAccess,
): Promise<RenderedApplication> {
  authorize(app, context);
  const deployed = deployedSourcesOf(app);
  const revisions = deployed.map(({ targetRevision = '' }) => targetRevision);
  const present = sourcesOf(app).map(({ source }, index) => ({
    ...source,
    targetRevision: revisions[index],
  }));
  if (!isDeepStrictEqual(present, deployed))
    throw new SourceError(
      "The Application's sources have changed since its last sync",
    );
  const objects = (await api.listManifests(app, revisions)).map(state =>
    masked(parseState(String(state), `A manifest from Argo CD ${api.name}`)),
  );
  return {
    revisions: revisions.map(revision => ({ revision })),
    desired: asDesired(objects),
  };
}

function authorize(app: Application, context: SourceAccess): void {
  for (const { source } of sourcesOf(app))
    context.authorize(
      repositoryOf(source),
      isGit(source) ? source.targetRevision || 'HEAD' : undefined,
    );
}

function asDesired(objects: DeclaredObject[]): DesiredState {
  // Argo CD can be set to mask a Secret's annotations, which Drift would show.
  const masksAnnotation = objects.some(({ unknownFields }) =>
    unknownFields?.some(({ path }) => path[0] === 'metadata'),
  );
  return {
    objects,
    skippedFiles: [],
    sensitive: masksAnnotation ? [MASK] : undefined,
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
  // A health script that fails is a ComparisonError too, but leaves the sync status known.
  const isCompared = sync?.status && sync.status !== 'Unknown';
  if (
    !isCompared ||
    conditions?.some(({ type }) => type === 'InvalidSpecError')
  )
    throw new SourceError(
      `Argo CD has no current render of this Application${failure ? ` (${failure.type})` : ''}. Its own page says why.`,
    );
}

/** Whatever Argo CD deploys counts, also what Drift would pass over in a file. */
function parseState(state: string, origin: string): DeclaredObject {
  let value: Json | undefined;
  try {
    value = parseJson(state);
  } catch {
    // The parser's message would quote the object.
  }
  const isObject =
    getString(value, 'apiVersion') &&
    getString(value, 'kind') &&
    isMap(get(value, 'metadata'));
  if (!isObject) throw new SourceError(`${origin} is not a Kubernetes object`);
  const annotations = get(value, 'metadata', 'annotations');
  // Argo CD adds these to what it rendered. Git declares neither.
  if (isMap(annotations)) for (const key of TRACKING) delete annotations[key];
  return { manifest: value as Manifest, origin };
}
