import { ConflictError } from '@backstage/errors';
import { controllerClaimOn } from '../deployers/controllers';
import { UnprocessableError } from './errors';
import type { FindingSituation, TargetSituation } from './situation';
import type { Workbench } from './Workbench';
import { type Goal, prepareWrite, requireWritable } from './writePlan';

export function whyNoDeploy({ deployer, pause }: TargetSituation) {
  if (deployer)
    return `${deployer.name} deploys this target. Ask it for a sync instead.`;
  return pause && 'The target is paused. Revoke the pause first.';
}

/** Only where Drift is the one writer, and only for a commit whose findings are all stored. */
export function requireDeployable(
  bench: Workbench,
  target: TargetSituation,
  stored: FindingSituation[],
): void {
  const { plan, findings } = bench.head;
  // An entity may name a path that Argo CD or Flux in fact deploys.
  const claim = controllerClaimOn(
    plan.objects.flatMap(object => bench.inspection.live(object) ?? []),
  );
  const obstacle =
    whyNoDeploy(target) ??
    (claim && `${claim.tool} deploys these objects, and is their one writer`);
  if (obstacle) throw new UnprocessableError(obstacle);
  if (!findings.every(fresh => stored.some(({ id }) => id === fresh.id)))
    throw new ConflictError(
      'The cluster or Git has just changed. Preview again.',
    );
}

/** The goal of a deployment. */
export function newestCommit(bench: Workbench): Goal {
  return {
    admit: async finding => requireWritable(bench, [finding]),
    prepare: findings => prepareWrite(bench, findings),
  };
}
