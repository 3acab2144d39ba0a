import { SourceError } from '../model/errors';
import {
  type Application,
  type ApplicationSource,
  isGit,
  leadingIndex,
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

/** The Application as it was last deployed. */
export function withDeployedSources(app: Application): Application {
  const deployed = deployedSourcesOf(app);
  const leading = sourcesOf(app)[leadingIndex(app)].source;
  const commit = deployed[leadingIndex(app)]?.targetRevision;
  // The leading ref opens at the deployed commit, and by its name stays within a scope's `refs`.
  const sources = deployed.map(source =>
    isGit(source) &&
    source.repoURL === leading.repoURL &&
    source.targetRevision === commit
      ? { ...source, targetRevision: leading.targetRevision }
      : source,
  );
  return { ...app, spec: { ...app.spec, sourceHydrator: undefined, sources } };
}
