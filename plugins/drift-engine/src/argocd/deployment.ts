import { isDeepStrictEqual } from 'node:util';
import { SourceError } from '../model/errors';
import { type Json, get, getList } from '../model/json';
import {
  type Application,
  type ApplicationSource,
  isGit,
  revisionsIn,
  sourcesOf,
} from './application';

/** The last sync of the whole Application that succeeded. */
export function lastDeploymentOf({ status }: Application) {
  const { phase, operation, syncResult } = status.operationState ?? {};
  const { dryRun, resources } = operation?.sync ?? {};
  const isWhole = phase === 'Succeeded' && !dryRun && !resources?.length;
  // With `revisionHistoryLimit: 0` there is no history.
  return status.history?.at(-1) ?? (isWhole ? syncResult : undefined);
}

/** The sources of the last deployment with their options, each pinned to its revision. */
export function deployedSourcesOf(app: Application): ApplicationSource[] {
  const { source, sources, revision, revisions } = lastDeploymentOf(app) ?? {};
  const single = source?.repoURL ? [source] : undefined;
  const recorded = sources?.length ? sources : single;
  const used = recorded ?? sourcesOf(app).map(current => current.source);
  return used.map((one, index) => {
    const targetRevision = revisions?.[index] ?? revision;
    if (!targetRevision)
      throw new SourceError('Argo CD names no deployed revision');
    return { ...one, targetRevision };
  });
}

/** The deployed revision of each present source. One whose repository has changed since has none. */
export function deployedRevisionsOf(
  app: Application,
): Array<string | undefined> {
  const last = lastDeploymentOf(app);
  const recorded = last?.sources?.length ? last.sources : [last?.source];
  const present = sourcesOf(app);
  return present.map(({ source }, index) =>
    present.length > 1 && recorded[index]?.repoURL !== source.repoURL
      ? undefined
      : revisionsIn(last)[index],
  );
}

/** The Application as it was last deployed. */
export function withDeployedSources(app: Application): Application {
  const present = sourcesOf(app).map(({ source }) => source);
  const commits = deployedRevisionsOf(app);
  // A present ref opens at its deployed commit, and by its name stays within a scope's `refs`.
  const sources = deployedSourcesOf(app).map(source => {
    const same = present.find(
      ({ repoURL }, index) =>
        repoURL === source.repoURL && commits[index] === source.targetRevision,
    );
    return same && isGit(source)
      ? { ...source, targetRevision: same.targetRevision }
      : source;
  });
  return { ...app, spec: { ...app.spec, sourceHydrator: undefined, sources } };
}

/** Whether the last sync worked, from the present sources, and sent Git's values and no live ones. */
export function hasSyncedAsItIs(app: Application): boolean {
  const state = app.status.operationState as Json;
  const last = lastDeploymentOf(app);
  const recorded = last?.sources?.length ? last.sources : [last?.source];
  return (
    get(state, 'phase') === 'Succeeded' &&
    !get(state, 'operation', 'sync', 'manifests') &&
    !getList(state, 'operation', 'sync', 'syncOptions').includes(
      'RespectIgnoreDifferences=true',
    ) &&
    isDeepStrictEqual(
      recorded,
      sourcesOf(app).map(({ source }) => source),
    )
  );
}
