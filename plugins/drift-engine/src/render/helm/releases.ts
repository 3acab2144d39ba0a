import { gunzipSync } from 'node:zlib';
import type { ClusterClient } from '../../cluster/client';
import { listCollection } from '../../cluster/collection';
import { ClusterError, MemoryError } from '../../model/errors';
import { valueAt } from '../../model/fieldPath';
import type { Finding } from '../../model/finding';
import { type Json, get, getString, isEqual } from '../../model/json';
import { type Manifest, isCopyOf, refOf } from '../../model/manifest';
import { comparableForm } from '../../normalize/quirks';
import type { DeclaredObject, DesiredState } from '../../sources/desiredState';
import { LIMITS } from '../../sources/limits';
import { parseManifests } from '../../sources/manifests';
import { documentsIn } from '../../sources/parseDocuments';
import { SourceBudget } from '../../sources/SourceBudget';
import { digestOfStoredChart } from './chartDigest';

export interface Revision {
  number: number;
  description: string;
  status?: string;
  deployedAt: number;
  inputs: { version?: Json; values: Json };
  /** See `digestOfStoredChart`. */
  chart: string;
  objects: Manifest[];
}

const decoded = new WeakMap<Manifest, Revision | undefined>();

/** Undefined if it is damaged, or beyond the limits. */
function decode(secret: Manifest): Revision | undefined {
  try {
    const bytes = Buffer.from(
      Buffer.from(
        getString(secret, 'data', 'release') ?? '',
        'base64',
      ).toString(),
      'base64',
    );
    const record =
      bytes[0] === 0x1f
        ? gunzipSync(bytes, { maxOutputLength: LIMITS.fileBytes })
        : bytes;
    // Whoever writes a namespace's Secrets can pack millions of values into one.
    const budget = new SourceBudget();
    const [{ value: release }] = documentsIn(
      String(record),
      'The release',
      budget,
    );
    const manifests = Buffer.from(getString(release, 'manifest') ?? '');
    return {
      number: Number(get(release, 'version')),
      description: getString(release, 'info', 'description') ?? '',
      status: getString(release, 'info', 'status'),
      deployedAt: Date.parse(getString(release, 'info', 'last_deployed') ?? ''),
      inputs: {
        version: get(release, 'chart', 'metadata', 'version'),
        values: get(release, 'config') ?? {},
      },
      chart: digestOfStoredChart(get(release, 'chart')),
      objects: parseManifests(manifests, 'The release').map(
        ({ manifest }) => manifest,
      ),
    };
  } catch (error) {
    if (error instanceof MemoryError) throw error;
    return undefined;
  }
}

/** @public */
export function releaseSecretPrefix(releaseName: string): string {
  return `sh.helm.release.v1.${releaseName}.v`;
}

export const isReleaseRecord = (secret: Manifest) =>
  secret.type === 'helm.sh/release.v1';

/**
 * A release is no Kubernetes object, but findings and lists name it like one.
 *
 * @public
 */
export const releaseRef = (namespace: string, name: string) => ({
  apiVersion: 'helm.sh/v3',
  kind: 'Release',
  namespace,
  name,
});

/** Newest first, each decoded when it is reached. They end at one that cannot be read: an older one must not pass for it. */
export function* readRevisions(
  releaseName: string,
  secrets: Iterable<Manifest>,
): Generator<Revision, undefined> {
  const label = ({ metadata }: Manifest, key: string) =>
    getString(metadata, 'labels', key);
  const own = [...secrets]
    .filter(one => isReleaseRecord(one) && label(one, 'name') === releaseName)
    .sort((a, b) => Number(label(b, 'version')) - Number(label(a, 'version')));
  for (const secret of own) {
    if (!decoded.has(secret)) decoded.set(secret, decode(secret));
    const revision = decoded.get(secret);
    if (!revision) return;
    yield revision;
  }
}

/**
 * Adds what Helm's own records tell: the objects that the release holds, and which findings an
 * upgrade or a rollback made.
 *
 * @public
 */
export function withReleaseHistory(
  desired: DesiredState,
  releaseName: string,
  secrets: Manifest[],
): DesiredState {
  const [latest] = readRevisions(releaseName, secrets);
  if (!latest) return desired;

  // Git, too, can return to an earlier revision: by a later commit, or in the chart alone.
  const mayBeRevert =
    (desired.changedAt ?? 0) > latest.deployedAt ||
    isEqual(desired.helmInputs?.values, latest.inputs.values);
  const explain = (
    finding: Finding,
    declared: Manifest | undefined,
  ): Finding | undefined => {
    const inGit = valueIn(declared, finding);
    const agreesWithGit = ({ objects }: Revision) =>
      isEqual(
        valueIn(objects.find(isCopyOf(finding.resource)), finding),
        inGit,
      );
    const isHelms = !finding.manager || finding.manager.startsWith('helm');
    if (!isHelms) return finding;
    // An update owns the defaults that the server once filled in; the release shows that Helm sent none.
    if (agreesWithGit(latest))
      return finding.manager && finding.default !== undefined
        ? undefined
        : finding;
    const release = `release ${releaseName}, revision ${latest.number}`;
    const [, ...earlier] = readRevisions(releaseName, secrets);
    const isRollback = latest.description.startsWith('Rollback to');
    // Helm rolls a failed upgrade back by itself, and Git moving ahead leaves no revision that agrees with it.
    const isByHand = isRollback
      ? earlier[0]?.status !== 'failed'
      : !mayBeRevert &&
        earlier.some(
          revision => revision.status !== 'failed' && agreesWithGit(revision),
        );
    if (finding.manager === 'helm-controller' || !isByHand) {
      return { ...finding, detail: `As Helm deployed it in ${release}` };
    }
    return {
      ...finding,
      cause: 'live-edit',
      detail: `helm ${isRollback ? 'rollback' : 'upgrade'} run by hand: ${release}`,
    };
  };
  return {
    ...desired,
    objects: desired.objects.map(object =>
      object.uncertain ? settle(object, desired, latest) : object,
    ),
    deployed: [...(desired.deployed ?? []), ...latest.objects.map(refOf)],
    released: latest.objects,
    sent: latest.status === 'deployed' ? latest.objects : undefined,
    explain,
  };
}

/** `lookup` excuses a difference only while the release was made from the same chart and values. */
function settle(
  object: DeclaredObject,
  { helmInputs }: DesiredState,
  release: Revision,
): DeclaredObject {
  if (helmInputs && !isEqual(helmInputs, release.inputs))
    return { ...object, uncertain: undefined };
  return release.objects.some(isCopyOf(refOf(object.manifest)))
    ? object
    : { ...object, excluded: object.uncertain };
}

function valueIn(
  object: Manifest | undefined,
  { path }: Finding,
): Json | undefined {
  return (
    object &&
    (path.length ? valueAt(comparableForm(object, false), path) : true)
  );
}

/**
 * The Secrets in which Helm records releases; none if RBAC withholds them.
 *
 * @public
 */
export async function readReleaseRecords(
  client: ClusterClient,
  namespace: string,
): Promise<Manifest[]> {
  const type = {
    apiVersion: 'v1',
    kind: 'Secret',
    plural: 'secrets',
    namespaced: true,
    scalable: false,
  };
  try {
    return (await listCollection(client, { type, namespace })).objects;
  } catch (error) {
    if (error instanceof ClusterError && error.status === 403) return [];
    throw error;
  }
}
