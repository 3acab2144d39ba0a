import { HEALTH_ORDER } from 'backstage-plugin-drift-common/model';
import { Checker } from '../check/checker';
import { planCheck } from '../check/plan';
import { type ClusterReport, type Report, publicPartOf } from '../check/report';
import { reportHandMade } from '../ownership/strays';
import type { ClusterClient } from '../cluster/client';
import { Discovery } from '../cluster/discovery';
import { assessHealth } from '../health';
import type { NotCompared } from '../model/finding';
import type { ResourceRef } from '../model/manifest';
import { DEPLOYMENT_KINDS, Snapshot, type SnapshotOptions } from './Snapshot';
import { ELSEWHERE, findDeployments } from './findDeployments';
import { type Group, groupObjects } from './groupObjects';

/**
 * A deployment, or the objects that came about in one other way, such as by hand.
 *
 * @public
 */
export interface ScannedGroup extends Report, Pick<ClusterReport, 'conflicts'> {
  title: string;
  /** Set for a deployment that the cluster has a record of. */
  deployment?: { deployer: string; resource: ResourceRef };
}

/** @public */
export interface Scan {
  /** Worst first. */
  groups: ScannedGroup[];
  /** Why kinds or records could not be read, each cause once. */
  errors: string[];
  /** What it could not know. */
  limits: string[];
}

const WITHOUT_GIT = [
  'Whether the deployers sent what Git has now: a commit that is not deployed, or a `helm upgrade` by hand, looks right.',
  'A field that was removed, and the earlier value of one that was changed, where a deployer keeps no copy, as under server-side apply.',
  'A deletion outside Argo CD, Flux and Helm, and an edit that a deployer has undone since.',
];

const sayWithheld = (kind: string) =>
  kind === 'Secret'
    ? 'Secrets, which this account may not list. Helm keeps its records in them, so its objects are judged by field ownership.'
    : `What each ${kind} has deployed, since this account may not list them.`;

const weightsOf = ({ findings, sync, health }: ScannedGroup) => [
  findings.filter(({ type }) => type === 'missing').length,
  findings.filter(({ type }) => type !== 'unmanaged').length,
  findings.length,
  Number(sync === 'Unknown'),
  -HEALTH_ORDER.indexOf(health?.status ?? 'Healthy'),
];

function worstFirst(groups: ScannedGroup[]): ScannedGroup[] {
  return groups
    .map(group => ({ group, weights: weightsOf(group) }))
    .sort(
      (a, b) =>
        b.weights.map((weight, at) => weight - a.weights[at]).find(Boolean) ??
        a.group.title.localeCompare(b.group.title, 'en'),
    )
    .map(({ group }) => group);
}

function whyNotCompared({ deployment, state }: Group): NotCompared[] {
  if (!deployment) return [];
  const { resource, records } = deployment;
  if (typeof records === 'string') return [{ resource, reason: records }];
  if (state.doubt) return [{ resource, reason: state.doubt }];
  return state.objects.length
    ? []
    : [{ resource, reason: 'The cluster has no record of its objects' }];
}

/**
 * Finds every edit in a cluster without Git, by holding each object against what its deployer last sent.
 *
 * @public
 */
export async function scanCluster(
  client: ClusterClient,
  options: SnapshotOptions = {},
): Promise<Scan> {
  const { settings = {} } = options;
  const discovery = new Discovery(client);
  const snapshot = new Snapshot(client, options);
  await snapshot.take(discovery);
  const now = new Date();

  async function check(group: Group): Promise<ScannedGroup> {
    const { title, deployment, state, handMade } = group;
    const plan = await planCheck(
      state,
      discovery,
      deployment?.namespace ?? 'default',
    );
    const namespaces = new Set(
      plan.objects.map(({ resource }) => resource.namespace),
    );
    const checked = new Checker({
      settings,
    }).check(plan, snapshot.read, {
      otherSecrets: [...namespaces].flatMap(one => snapshot.secretsIn(one)),
      healthOf: (_object, live) => assessHealth(live, { now }),
    });
    const report = publicPartOf(checked);
    const unmanaged = handMade.flatMap(
      ({ live, origin }) => reportHandMade(live, origin, { settings }) ?? [],
    );
    const uncompared = whyNotCompared(group);
    return {
      ...report,
      title,
      deployment: deployment && {
        deployer: deployment.deployer,
        resource: deployment.resource,
      },
      sync: deployment && !report.objectCount ? 'Unknown' : report.sync,
      errors:
        typeof deployment?.records === 'string' &&
        deployment.records !== ELSEWHERE
          ? [deployment.records]
          : report.errors,
      objectCount: Math.max(report.objectCount, unmanaged.length),
      findings: [...report.findings, ...unmanaged.flatMap(one => one.findings)],
      ignored: [...report.ignored, ...unmanaged.flatMap(one => one.ignored)],
      notCompared: [...report.notCompared, ...uncompared],
    };
  }

  const groups = await Promise.all(
    groupObjects(snapshot, await findDeployments(snapshot), settings).map(
      check,
    ),
  );
  // Admins may well withhold Secrets, and a namespace's users the deployers' objects in others.
  const withheld = [
    'Secret',
    ...(options.namespace ? DEPLOYMENT_KINDS : []),
  ].filter(kind => snapshot.failures.get(kind)?.status === 403);
  const errors = [
    ...[...snapshot.failures]
      .filter(([kind]) => !withheld.includes(kind))
      .map(([, { message }]) => message),
    ...groups.flatMap(group => group.errors),
  ];
  if (options.namespace && !errors.length && !snapshot.objects.length)
    errors.push(`Namespace ${options.namespace} is empty or does not exist`);
  return {
    groups: worstFirst(groups.filter(one => one.deployment || one.objectCount)),
    errors: [...new Set(errors)].sort(),
    limits: [...WITHOUT_GIT, ...withheld.map(sayWithheld)],
  };
}
