import { isPeoplesTool } from 'backstage-plugin-drift-common/model';
import { makerOf, onlyEdits } from '../ownership/origin';
import { isArgoCdsOwnWrite } from '../ownership/platform';
import { HOLD_MANAGER } from '../compare/holds';
import { OWN_MANAGER, isKubectl, keepersOf, roleOf } from '../compare/managers';
import type { ComparisonSettings } from '../compare/settings';
import { type Json, get, getList, getString } from '../model/json';
import type { Manifest } from '../model/manifest';
import type { ObjectRecord } from '../sources/desiredState';

export const managerOf = (entry: Json) => getString(entry, 'manager') ?? '';

export const ownsAnnotation = (entry: Json, key: string) =>
  Boolean(get(entry, 'fieldsV1', 'f:metadata', 'f:annotations', `f:${key}`));

/** The entries of an object's `managedFields` that are edits made past its deployer. */
export function handWritesOn(
  live: Manifest,
  { sender }: ObjectRecord,
  settings: ComparisonSettings,
): Json[] {
  const entries = getList(live, 'metadata', 'managedFields').filter(
    entry =>
      (get(entry, 'subresource') ?? 'scale') === 'scale' &&
      ![HOLD_MANAGER, OWN_MANAGER].includes(managerOf(entry)) &&
      !isArgoCdsOwnWrite(live, managerOf(entry)),
  );
  const keepers = keepersOf(live);
  // Where the sender is known, to apply makes nobody else a deployer.
  const role = (entry: Json) =>
    roleOf(
      managerOf(entry),
      (!sender && getString(entry, 'operation')) || 'Update',
      settings,
      keepers,
    );
  // Platforms apply with kubectl, and controllers go by any name.
  if (sender === 'machinery') {
    const maker = makerOf(live);
    const isEditor = (entry: Json) =>
      isKubectl(managerOf(maker ?? null))
        ? role(entry) === 'other'
        : role(entry) !== 'controller';
    return entries.filter(
      entry =>
        isPeoplesTool(managerOf(entry)) &&
        isEditor(entry) &&
        (onlyEdits(managerOf(entry)) || entry !== maker),
    );
  }
  const isKubectlTheDeployer =
    !sender &&
    !entries.some(
      entry => role(entry) === 'deployer' && !isKubectl(managerOf(entry)),
    );
  return entries.filter(entry => {
    const manager = managerOf(entry);
    if (role(entry) === 'deployer')
      return isKubectl(manager)
        ? !isKubectlTheDeployer
        : sender === 'Flux' && manager === 'helm';
    // A program that has Helm built in writes under its own name.
    const isHelm =
      !isPeoplesTool(manager) &&
      ownsAnnotation(entry, 'meta.helm.sh/release-name');
    return role(entry) === 'other' && !isHelm;
  });
}
