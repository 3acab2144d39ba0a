import {
  type Json,
  type Manifest,
  controllerClaimOn,
  get,
  getList,
  getString,
  refOf,
} from 'backstage-plugin-drift-engine';
import type { HoldPlan, ReadObject } from 'backstage-plugin-drift-node';
import { applicationSetSnippet } from './snippets';

const COVERS_AUTOMATED = /^[/.]spec[/.]syncPolicy([/.]automated)?$/;

function ignoresAutoSync(rule: Json, name: string): boolean {
  return (
    (getString(rule, 'name') ?? name) === name &&
    [
      ...getList(rule, 'jsonPointers'),
      ...getList(rule, 'jqPathExpressions'),
    ].some(path => COVERS_AUTOMATED.test(String(path)))
  );
}

/** The ApplicationSet or the parent that would turn an Application's auto-sync on again. */
export async function findPauseObstacle(
  live: Manifest,
  read: ReadObject,
): Promise<HoldPlan | undefined> {
  const app = refOf(live);
  const owner = getList(live, 'metadata', 'ownerReferences').find(
    reference => get(reference, 'kind') === 'ApplicationSet',
  );
  const name = getString(owner, 'name');
  if (name) {
    // One that cannot be read is taken to have no rule.
    const set = await read({ ...app, kind: 'ApplicationSet', name }).catch(
      () => undefined,
    );
    const rules = getList(set, 'spec', 'ignoreApplicationDifferences');
    if (rules.some(rule => ignoresAutoSync(rule, app.name))) return undefined;
    return {
      state: 'blocked',
      reason: `ApplicationSet ${name} would undo a pause`,
      snippet: applicationSetSnippet(name, app.name),
    };
  }
  const parent = controllerClaimOn([live]);
  return (
    parent && {
      state: 'blocked',
      reason: `Its parent, ${parent.holder ?? parent.tool}, would undo a pause`,
    }
  );
}
