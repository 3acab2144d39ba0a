import { ConflictError } from '@backstage/errors';
import {
  PAST_THE_RECORD,
  controllerClaimOn,
} from 'backstage-plugin-drift-engine';
import { UnprocessableError } from '../../model/errors';
import { whyNoDeploy } from '../../model/offers';
import type {
  CurrentFinding,
  CurrentTarget,
} from '../../model/status/currentEntity';
import type { FreshTarget } from '../../watch/repair/FreshTarget';
import {
  type Goal,
  prepareWrite,
  requireWritable,
} from '../../watch/repair/writePlan';

/** Only where Drift is the one writer, and only for a commit whose findings are all stored. */
export function requireDeployable(
  fresh: FreshTarget,
  target: CurrentTarget,
  stored: CurrentFinding[],
): void {
  const { plan, findings } = fresh.head;
  // An entity may name a path that Argo CD or Flux in fact deploys.
  const claim = controllerClaimOn(
    plan.objects.flatMap(object => fresh.inspection.live(object) ?? []),
  );
  const obstacle =
    whyNoDeploy(target) ??
    (claim && `${claim.tool} deploys these objects, and is their one writer`);
  if (obstacle) throw new UnprocessableError(obstacle);
  if (!findings.every(found => stored.some(({ id }) => id === found.id)))
    throw new ConflictError(
      'The cluster or Git has just changed. Preview again.',
    );
}

/** The goal of a deployment. */
export function newestCommit(fresh: FreshTarget): Goal {
  return {
    admit: async finding => requireWritable(fresh, [finding]),
    async prepare(findings) {
      const { write, ...prepared } = await prepareWrite(fresh, findings);
      if (write.action !== 'update') return { ...prepared, write };
      const heirs = [...(write.heirs ?? []), PAST_THE_RECORD];
      return { ...prepared, write: { ...write, heirs } };
    },
  };
}
