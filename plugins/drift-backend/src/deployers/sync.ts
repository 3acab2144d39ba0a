import { ConflictError } from '@backstage/errors';
import type {
  Refusal,
  SyncRequest,
  SyncResult,
} from 'backstage-plugin-drift-common';
import { formatResource, resourceKey } from 'backstage-plugin-drift-engine';
import type { Core } from '../Core';
import { withoutHash } from '../database/findings';
import type { DeployerAddress } from '../database/pushedPauses';
import { type UserCredentials, actorOf } from '../http/callers';
import { admitToEntity } from '../writes/admission';
import { OutsideScopeError, UnprocessableError } from '../writes/errors';
import { digest } from '../writes/previewId';
import {
  type FindingSituation,
  type TargetSituation,
  readSituation,
  requireKnownTarget,
} from '../writes/situation';
import { Workbench } from '../writes/Workbench';
import { requireWritesAllowed } from '../writes/Writer';
import { requestSync } from './requestSync';

function whyNoSync({
  deployer,
  syncBehaviour,
  pause,
}: TargetSituation): string | undefined {
  if (!deployer?.resource)
    return 'Neither Argo CD nor Flux deploys this target';
  if (deployer.shared)
    return `Other entities share ${deployer.object}, and a sync would change their objects too`;
  if (pause) return 'The target is paused. Revoke the pause first.';
  return syncBehaviour?.isSuspended
    ? `${deployer.object} is suspended, so Flux would ignore the request`
    : undefined;
}

export function syncRefusal(target: TargetSituation): Refusal | undefined {
  const message = whyNoSync(target);
  return message
    ? { message }
    : target.grant.toSync(target.inventory?.objects ?? []);
}

/** By the controllers' documented behaviour: neither can be asked for a dry run. */
function wouldChange(
  { difference: { type, manager = '', path, cause } }: FindingSituation,
  { kind }: DeployerAddress,
  prunes: boolean,
): boolean {
  if (type === 'unmanaged') return false;
  if (type === 'extraneous') return prunes;
  if (type !== 'added' || cause === 'git-change') return true;
  // What lies in a list without keys is replaced with that list.
  if (path.some(step => typeof step === 'number')) return true;
  return kind === 'Kustomization'
    ? /^(kubectl|kustomize-controller)/.test(manager)
    : /^(argocd-|helm)/.test(manager);
}

/** Asks Argo CD or Flux to sync a whole target. */
export async function syncTarget(
  core: Core,
  credentials: UserCredentials,
  entityRef: string,
  { target: name, dryRun = false, ...request }: SyncRequest,
): Promise<SyncResult> {
  const { database, settings } = core;
  await admitToEntity(core, credentials, entityRef, 'sync');
  await requireWritesAllowed(database.knex);
  const situation = await readSituation(database.knex, settings, entityRef);
  const target = requireKnownTarget(situation, name);
  const bench = await Workbench.open(core, entityRef, name);
  const { revision, deployer, syncBehaviour } = bench.target.loaded;
  const obstacle = whyNoSync({ ...target, deployer, syncBehaviour });
  if (obstacle || !deployer?.resource) throw new UnprocessableError(obstacle);
  const { objects, dropped } = bench.head.plan;
  const refusal = bench.grant.toSync(
    [...objects, ...dropped].map(({ resource }) => resource),
  );
  if (refusal) throw new OutsideScopeError(refusal);

  const findings = situation.findings.filter(one => one.target === name);
  const drift = findings.filter(one => one.difference.type !== 'unmanaged');
  const previewId = digest(
    core.hashKey,
    JSON.stringify([revision, drift.map(one => [one.id, one.liveHash])]),
  );
  if (
    (request.previewId ?? previewId) !== previewId ||
    drift.length !== bench.head.findings.length ||
    !drift.every(finding => bench.confirms(finding))
  )
    throw new ConflictError(
      'The cluster or Git has just changed. Preview again.',
    );
  const { resource: address } = deployer;
  const { prunes = false, resetsIgnoredFields } = syncBehaviour ?? {};
  const changes = findings.filter(one => wouldChange(one, address, prunes));
  if (!dryRun) {
    const order = {
      ...bench.identity,
      type: 'write.synced' as const,
      actor: actorOf(credentials),
      findings: changes,
      revision,
      refusal,
    };
    await requestSync(core, address, order, prunes);
  }
  return {
    dryRun,
    previewId,
    deployer: deployer.object,
    revision,
    changes: changes.map(finding => ({
      ...withoutHash(finding),
      exceptionId: finding.exceptionId,
    })),
    remaining: findings.filter(one => !changes.includes(one)).map(withoutHash),
    notes: notesOn(target, resetsIgnoredFields),
  };
}

function notesOn(
  { notCompared, ignored }: TargetSituation,
  resetsIgnored = false,
) {
  const unseen = new Map(
    notCompared.map(one => [resourceKey(one.resource), one]),
  );

  return [
    ...[...unseen.values()].map(
      ({ resource, reason }) =>
        `${formatResource(resource)} is not fully compared, and may change too. ${reason}.`,
    ),
    ...(resetsIgnored
      ? ignored.map(
          ({ resource, field }) =>
            `${formatResource(resource)} ${field} is ignored in diffs, but a sync resets it.`,
        )
      : []),
  ];
}
