import type {
  DriftException,
  EntityStatus,
  Finding,
  HandOverRule,
} from 'backstage-plugin-drift-common';

export function needsException(finding: Finding): boolean {
  // An unmanaged object leaves the sync status alone.
  return (
    finding.type !== 'unmanaged' &&
    !finding.exceptionId &&
    !finding.pendingExceptionId
  );
}

export function awaitsReview({
  reviewDueAt,
  mayReview,
}: DriftException): boolean {
  return Boolean(
    mayReview || (reviewDueAt && Date.parse(reviewDueAt) <= Date.now()),
  );
}

/** The names of the targets that Drift checks itself. Only these can be paused, handed over or refreshed. */
export function clusterTargets({ targets }: EntityStatus): string[] {
  return targets.filter(({ report }) => !report).map(({ name }) => name);
}

/** The narrowest hand-over that covers a finding, if a controller wrote it. */
export function ruleFor({
  cause,
  manager,
  target,
  resource,
  field,
}: Finding): HandOverRule | undefined {
  if (cause !== 'controller' || !manager) return undefined;
  const { kind, namespace, name } = resource;
  return { target, manager, kind, namespace, name, path: field };
}
