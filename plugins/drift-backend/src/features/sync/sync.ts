import type { RootConfigService } from '@backstage/backend-plugin-api';
import { ConflictError } from '@backstage/errors';
import type { SyncRequest, SyncResult } from 'backstage-plugin-drift-common';
import { formatResource, resourceKey } from 'backstage-plugin-drift-engine';
import type { Database } from '../../database/Database';
import { readCurrentEntity } from '../../database/states';
import { OutsideScopeError, UnprocessableError } from '../../model/errors';
import { withoutHash } from '../../model/finding';
import { whyNoSync } from '../../model/offers';
import type { DeployerAddress } from '../../model/pushedPause';
import type { Settings } from '../../model/settings';
import {
  type CurrentFinding,
  type CurrentTarget,
  requireKnownTarget,
} from '../../model/status/currentEntity';
import type { Clusters } from '../../services/clusters/Clusters';
import type { Writer } from '../../services/writes/Writer';
import { requireWritesAllowed } from '../../services/writes/Writer';
import type { FreshTargets } from '../../watch/repair/FreshTargets';
import { digest } from '../../watch/repair/previewId';
import { requestSync } from './requestSync';

/** By the controllers' documented behaviour: neither can be asked for a dry run. */
function wouldChange(
  { difference: { type, manager = '', path, cause } }: CurrentFinding,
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

export interface SyncServices {
  clusters: Clusters;
  config: RootConfigService;
  database: Database;
  freshTargets: FreshTargets;
  hashKey: string;
  settings: Settings;
  writer: Writer;
}

/** Asks Argo CD or Flux to sync a whole target. */
export async function syncTarget(
  services: SyncServices,
  { entityRef, actor }: { entityRef: string; actor: string },
  { target: name, dryRun = false, ...request }: SyncRequest,
): Promise<SyncResult> {
  const { database, settings } = services;
  await requireWritesAllowed(database.knex);
  const entity = await readCurrentEntity(database.knex, settings, entityRef);
  const target = requireKnownTarget(entity, name);
  const fresh = await services.freshTargets.open(entityRef, name);
  const { revision, deployer, syncBehaviour } = fresh.target.loaded;
  const obstacle = whyNoSync({ ...target, deployer, syncBehaviour });
  if (obstacle || !deployer?.resource) throw new UnprocessableError(obstacle);
  const { objects, dropped } = fresh.head.plan;
  const refusal = fresh.grant.toSync(
    [...objects, ...dropped].map(({ resource }) => resource),
  );
  if (refusal) throw new OutsideScopeError(refusal);

  const findings = entity.findings.filter(one => one.target === name);
  const drift = findings.filter(one => one.difference.type !== 'unmanaged');
  const previewId = digest(
    services.hashKey,
    JSON.stringify([revision, drift.map(one => [one.id, one.liveHash])]),
  );
  if (
    (request.previewId ?? previewId) !== previewId ||
    drift.length !== fresh.head.findings.length ||
    !drift.every(finding => fresh.confirms(finding))
  )
    throw new ConflictError(
      'The cluster or Git has just changed. Preview again.',
    );
  const { resource: address } = deployer;
  const { prunes = false, resetsIgnoredFields } = syncBehaviour ?? {};
  const changes = findings.filter(one => wouldChange(one, address, prunes));
  if (!dryRun) {
    const order = {
      ...fresh.identity,
      type: 'write.synced' as const,
      actor,
      findings: changes,
      revision,
      refusal,
    };
    await requestSync(services, address, order, prunes);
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
  { notCompared, ignored }: CurrentTarget,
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
