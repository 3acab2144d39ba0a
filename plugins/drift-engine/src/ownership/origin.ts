import { isPeoplesTool } from 'backstage-plugin-drift-common/model';
import { reasonNotToCompare } from '../compare/expectations';
import {
  isKubectl,
  isProductKey,
  keepersOf,
  roleOf,
} from '../compare/managers';
import type { ComparisonSettings } from '../compare/settings';
import { type Json, get, getList, getString, isMap } from '../model/json';
import { type Manifest, groupKindOf } from '../model/manifest';
import { claimsOn } from './claims';
import { isMadeByPlatform } from './platform';

// Rancher's pages put its labels on what people make there.
const MADE_IN_PAGES =
  /^(ConfigMap|CronJob|DaemonSet|Deployment|HorizontalPodAutoscaler|Ingress|Job|StatefulSet)$/;
const ONLY_EDITS =
  /^kubectl-(annotate|cordon|edit|label|patch|rollout|set|taint)$/;

export const onlyEdits = (manager = '') => ONLY_EDITS.test(manager);

const ONLY_MAKES = /^kubectl-(create|run)$/;

/** The entries of `managedFields`, without those of its status or scale. */
export const writesOn = (live: Manifest) =>
  getList(live, 'metadata', 'managedFields').filter(
    entry => !get(entry, 'subresource'),
  );

const countFields = (node: Json | undefined): number =>
  isMap(node)
    ? Object.entries(node).reduce(
        (sum, [key, child]) =>
          key === 'f:status'
            ? sum
            : sum + Number(key.startsWith('f:')) + countFields(child),
        0,
      )
    : 0;

/** Of the entries whose manager can make an object, the one that owns the most fields. */
export function makerOf(live: Manifest): Json | undefined {
  const writes = writesOn(live);
  const managerOf = (entry: Json) => getString(entry, 'manager') ?? '';
  // A controller may add more than a bare `kubectl create` has.
  const entries = writes.some(entry => ONLY_MAKES.test(managerOf(entry)))
    ? writes.filter(
        entry => roleOf(managerOf(entry), 'Update', {}) !== 'controller',
      )
    : writes;
  const edits = (entry: Json) => Number(onlyEdits(managerOf(entry)));
  const size = (entry: Json) => countFields(get(entry, 'fieldsV1'));
  return entries.sort((a, b) => edits(a) - edits(b) || size(b) - size(a))[0];
}

/** What the names of StatefulSets' volume claims start with, as `namespace/prefix`. */
export const claimTemplatesIn = (objects: Manifest[]) =>
  new Set(
    objects
      .filter(live => groupKindOf(live) === 'apps/StatefulSet')
      .flatMap(({ metadata, spec }) =>
        getList(spec, 'volumeClaimTemplates').map(
          claim =>
            `${metadata.namespace}/${getString(claim, 'metadata', 'name')}-${metadata.name}`,
        ),
      ),
  );

/** What the files in deploy/ install, and the guard's parameters, by kind. */
const SHIPPED = new Map([
  ['Namespace', /^\/drift$/],
  ['ServiceAccount', /^drift\/drift$/],
  ['ClusterRole', /^\/drift-(read|write|write-deployers)$/],
  ['Role', /^drift\/drift-guard$/],
  ['ConfigMap', /^drift\/drift-guard-(warn|deny)$/],
  ['ValidatingAdmissionPolicy', /^\/drift-guard(-probe)?$/],
  ['ValidatingAdmissionPolicyBinding', /^\/drift-guard-(warn|deny|probe)$/],
]);

const isShipped = (kind = '', namespace = '', name = '') =>
  Boolean(SHIPPED.get(kind)?.test(`${namespace}/${name}`));

/** A shipped object, or a shipped role's binding to the shipped account. To anyone else, it is news. */
function isDriftsOwn(live: Manifest): boolean {
  const { kind, metadata } = live;
  if (!kind.endsWith('RoleBinding'))
    return isShipped(kind, metadata.namespace, metadata.name);
  const subjects = getList(live, 'subjects').map(subject =>
    ['kind', 'namespace', 'name'].map(key => getString(subject, key)).join(' '),
  );
  const roleKind = getString(live, 'roleRef', 'kind');
  const namespace = roleKind === 'Role' ? metadata.namespace : '';
  return (
    isShipped(roleKind, namespace, getString(live, 'roleRef', 'name')) &&
    subjects.join() === 'ServiceAccount drift drift'
  );
}

export function isMadeByMachinery(
  live: Manifest,
  claimTemplates: ReadonlySet<string>,
  settings: ComparisonSettings,
): boolean {
  const { kind, metadata } = live;
  if (getList(metadata, 'ownerReferences').length) return true;
  const manager = getString(makerOf(live), 'manager') ?? '';
  const marks = ['labels', 'annotations'].flatMap(part =>
    Object.keys(get(metadata, part) ?? {}),
  );
  const isStatefulSetClaim =
    kind === 'PersistentVolumeClaim' &&
    claimTemplates.has(
      `${metadata.namespace}/${metadata.name?.replace(/-\d+$/, '')}`,
    );
  return (
    isStatefulSetClaim ||
    isDriftsOwn(live) ||
    isMadeByPlatform(live, manager, marks) ||
    reasonNotToCompare(live) !== undefined ||
    roleOf(manager, 'Update', settings, keepersOf(live)) === 'controller' ||
    (!MADE_IN_PAGES.test(kind) && marks.some(key => isProductKey(manager, key)))
  );
}

/** A copy made with kubectl keeps the labels and annotations of its original. */
export function genuineClaimsOn(live: Manifest) {
  const managers = writesOn(live).flatMap(
    entry => getString(entry, 'manager') ?? [],
  );
  const isCopy = managers.length > 0 && managers.every(isKubectl);
  return claimsOn(live).filter(({ tool }) => !isCopy || tool === 'Argo CD');
}

/** Whether no deployer tracks an object, and no machinery made it. */
export const isMadeByHand = (live: Manifest, settings: ComparisonSettings) =>
  !genuineClaimsOn(live).length &&
  !isMadeByMachinery(live, new Set(), settings);

/**
 * `deployed`: by a deployer or a pipeline with a name of its own. `applied`: with `kubectl apply`,
 * which people and pipelines both run. `program`: by one that is neither known to be a controller
 * nor a people's tool.
 */
export type Origin = 'machinery' | 'deployed' | 'applied' | 'hand' | 'program';

export function originOf(
  live: Manifest,
  claimTemplates: ReadonlySet<string>,
  settings: ComparisonSettings,
): Origin {
  if (isMadeByMachinery(live, claimTemplates, settings)) return 'machinery';
  if (genuineClaimsOn(live).length) return 'deployed';
  const maker = makerOf(live);
  const manager = getString(maker, 'manager') ?? '';
  const operation = getString(maker, 'operation') ?? 'Update';
  const isDeployer = roleOf(manager, operation, settings) === 'deployer';
  if (!isPeoplesTool(manager)) return isDeployer ? 'deployed' : 'program';
  return isDeployer && manager !== 'kubectl-create' ? 'applied' : 'hand';
}
