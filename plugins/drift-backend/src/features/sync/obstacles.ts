import {
  type Json,
  type Manifest,
  get,
  getList,
  getString,
} from 'backstage-plugin-drift-engine';
import { applicationSetSnippet } from '../../model/exceptions/snippets';
import type { DeployerAddress, PushedPause } from '../../model/pushedPause';
import { isArgo } from '../../model/pushedPause';
import type { Clusters } from '../../services/clusters/Clusters';
import { controllerClaimOn } from '../../watch/repair/controllerClaim';
import { readInCluster } from './controllers';

const COVERS_AUTOMATED = /^[/.]spec[/.]syncPolicy([/.]automated)?$/;

function spares(rule: Json, name: string): boolean {
  return (
    (getString(rule, 'name') ?? name) === name &&
    [
      ...getList(rule, 'jsonPointers'),
      ...getList(rule, 'jqPathExpressions'),
    ].some(path => COVERS_AUTOMATED.test(String(path)))
  );
}

/** What would undo a pause that is set on the object itself. */
export async function findObstacle(
  clusters: Clusters,
  address: DeployerAddress,
  live: Manifest,
): Promise<PushedPause['obstacle']> {
  if (!isArgo(address)) {
    const isDeclared = getList(live, 'metadata', 'managedFields').some(
      entry =>
        get(entry, 'operation') === 'Apply' &&
        get(entry, 'fieldsV1', 'f:spec', 'f:suspend'),
    );
    return isDeclared
      ? { reason: 'Git declares its spec.suspend, and would reset it' }
      : undefined;
  }
  const owner = getList(live, 'metadata', 'ownerReferences').find(
    reference => get(reference, 'kind') === 'ApplicationSet',
  );
  const name = getString(owner, 'name');
  if (name) {
    const set = { ...address, kind: 'ApplicationSet', name };
    const found = await readInCluster(clusters, set).catch(() => undefined);
    const rules = getList(found?.live, 'spec', 'ignoreApplicationDifferences');
    return rules.some(rule => spares(rule, address.name))
      ? undefined
      : {
          reason: `ApplicationSet ${name} would undo a pause`,
          snippet: applicationSetSnippet(name, address.name),
        };
  }
  const parent = controllerClaimOn([live]);
  return (
    parent && {
      reason: `Its parent, ${parent.holder ?? parent.tool}, would undo a pause`,
    }
  );
}
