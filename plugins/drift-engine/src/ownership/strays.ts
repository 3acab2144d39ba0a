import { type CompareOptions, hashLiveValue } from '../compare/compareObject';
import { keepersOf, roleOf } from '../compare/managers';
import type { Comparison, Finding } from '../model/finding';
import { getList, getString } from '../model/json';
import { type Manifest, groupKindOf } from '../model/manifest';
import { type Origin, originOf, writesOn } from './origin';
import { COMMON_KINDS, kinds, reportUnmanaged } from './unmanaged';

/**
 * The kinds that concern a cluster's admins when somebody makes one by hand.
 *
 * @public
 */
export const STRAY_KINDS = [
  ...kinds('v1', 'Namespace', 'Pod'),
  ...kinds('apps/v1', 'DaemonSet', 'Deployment', 'StatefulSet'),
  ...kinds('batch/v1', 'CronJob', 'Job'),
  ...kinds(
    'rbac.authorization.k8s.io/v1',
    ...['ClusterRole', 'ClusterRoleBinding', 'Role', 'RoleBinding'],
  ),
  ...kinds(
    'admissionregistration.k8s.io/v1',
    ...['MutatingAdmissionPolicy', 'MutatingAdmissionPolicyBinding'],
    ...['ValidatingAdmissionPolicy', 'ValidatingAdmissionPolicyBinding'],
    ...['MutatingWebhookConfiguration', 'ValidatingWebhookConfiguration'],
  ),
];

// Of other kinds, what an unknown program makes is as a rule its own bookkeeping.
const MADE_BY_SCRIPTS = new Set(
  [...STRAY_KINDS, ...COMMON_KINDS].map(groupKindOf),
);

const MOST_SUBJECTS = 5;

function describeBinding(live: Manifest): string | undefined {
  const role = getString(live, 'roleRef', 'name');
  const subjects = getList(live, 'subjects').map(subject => {
    const [kind, namespace, name] = ['kind', 'namespace', 'name'].map(key =>
      getString(subject, key),
    );
    return `${kind} ${namespace ? `${namespace}/` : ''}${name}`;
  });
  const more = subjects.length - MOST_SUBJECTS;
  return role && subjects.length
    ? `Gives ${role} to ${subjects.slice(0, MOST_SUBJECTS).join(', ')}${more > 0 ? ` and ${more} more` : ''}`
    : undefined;
}

/** The finding for an object that no deployer and no machinery made. */
export function reportHandMade(
  live: Manifest,
  origin: Origin,
  options: CompareOptions,
): Comparison | undefined {
  const isNews =
    origin === 'hand' ||
    origin === 'applied' ||
    (origin === 'program' && MADE_BY_SCRIPTS.has(groupKindOf(live)));
  return isNews && !live.metadata.deletionTimestamp
    ? reportUnmanaged(live, { detail: describeBinding(live) }, options)
    : undefined;
}

/** @public */
export interface Stray {
  /** Its `liveHash` moves when the object is made anew, or anything but a controller edits it. */
  finding: Finding;
  /** A pipeline may have sent it, so a source that cannot be read may declare it. */
  mayBeDeclared: boolean;
}

/**
 * Undefined unless neither a deployer nor machinery made the object. Its metadata is enough, but for a binding.
 *
 * @public
 */
export function asStray(
  live: Manifest,
  options: CompareOptions,
): Stray | undefined {
  const origin = originOf(live, new Set(), options.settings ?? {});
  const [finding] = reportHandMade(live, origin, options)?.findings ?? [];
  if (!finding) return undefined;
  const edits = writesOn(live).filter(
    entry =>
      roleOf(
        getString(entry, 'manager') ?? '',
        'Update',
        options.settings ?? {},
        keepersOf(live),
      ) !== 'controller',
  );
  const liveHash = hashLiveValue(options.hashKey ?? '', '', '', [
    live.metadata.uid ?? null,
    live.subjects ?? null,
    edits.map(entry => getString(entry, 'time') ?? null),
  ]);
  return {
    finding: { ...finding, liveHash },
    mayBeDeclared: origin !== 'hand',
  };
}
