import { isDeepStrictEqual } from 'node:util';
import { SourceError } from '../../model/errors';
import { get, getString } from '../../model/json';
import type { RenderedRevision, SourceAccess } from '../../sources/deployment';
import type { DeclaredObject, DesiredState } from '../../sources/desiredState';
import { parseManifests } from '../../sources/manifests';
import {
  type Application,
  isGit,
  leadingIndex,
  leadingRevision,
  repositoryOf,
  sourcesOf,
} from '../application';
import { isPaused } from '../argoStatus';
import { deployedSourcesOf } from '../deployment';
import type { ArgoApi } from './ArgoApi';
import { MASK, differingMasks, masked } from './secrets';

/** Takes the desired state as Argo CD rendered it. */
export async function loadFromApi(
  app: Application,
  api: ArgoApi,
  context: SourceAccess,
): Promise<RenderedRevision> {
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
    revision: leadingRevision(app, app.status.sync),
    desired: asDesired(objects),
  };
}

/** Has Argo CD render the revisions of the last deployment. */
export async function loadDeployedFromApi(
  app: Application,
  api: ArgoApi,
  context: SourceAccess,
): Promise<RenderedRevision> {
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
    revision: revisions[leadingIndex(app)],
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
