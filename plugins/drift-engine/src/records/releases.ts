import { releaseNameOf } from '../flux/loadHelmRelease';
import { declaredBy } from '../flux/storedRelease';
import { SourceError } from '../model/errors';
import { getString } from '../model/json';
import type { Manifest } from '../model/manifest';
import { type Revision, readRevisions } from '../render/helm/releases';
import type { DeclaredObject, DesiredState } from '../sources/desiredState';

const label = ({ metadata }: Manifest, key: string) =>
  getString(metadata, 'labels', key) ?? '';

/**
 * The release that one of Helm's Secrets records.
 *
 * @public
 */
export const releaseOf = (secret: Manifest) => ({
  namespace: secret.metadata.namespace ?? '',
  name: label(secret, 'name'),
});

/** Where a HelmRelease's records are. */
export function storageOf({ metadata, spec }: Manifest) {
  const [releaseName, targetNamespace, storageNamespace] = [
    ...['releaseName', 'targetNamespace', 'storageNamespace'],
  ].map(key => getString(spec, key));
  return {
    namespace: storageNamespace || (metadata.namespace ?? ''),
    name: releaseNameOf(metadata.name ?? '', { releaseName, targetNamespace }),
  };
}

/**
 * The newest Secret of each release that is installed, and that no HelmRelease stands for. Their metadata is enough.
 *
 * @public
 */
export function currentReleases(
  secrets: Manifest[],
  helmReleases: Manifest[] = [],
): Manifest[] {
  const keyOf = ({ namespace, name }: ReturnType<typeof releaseOf>) =>
    `${namespace}/${name}`;
  const versionOf = (secret: Manifest) => Number(label(secret, 'version'));
  const newest = new Map(
    secrets
      .filter(secret => label(secret, 'owner') === 'helm')
      .sort((a, b) => versionOf(a) - versionOf(b))
      .map(secret => [keyOf(releaseOf(secret)), secret]),
  );
  helmReleases.forEach(object => newest.delete(keyOf(storageOf(object))));
  return [...newest.values()].filter(
    secret => !['superseded', 'uninstalled'].includes(label(secret, 'status')),
  );
}

export const doubtAbout = (status: string | undefined) =>
  status === 'deployed'
    ? undefined
    : `The release's last revision is ${status ?? 'not on record'}, so a removal cannot be told`;

export function recordsOfRevision(
  revision: Revision,
  sender: 'Flux' | 'Helm',
  { isSettled, sensitive = [] }: { isSettled: boolean; sensitive?: string[] },
): DeclaredObject[] {
  const record = { sender, isCopy: isSettled, wasSent: isSettled };
  return declaredBy(revision, [], sensitive).map(object => ({
    ...object,
    record,
  }));
}

/**
 * What one of Helm's Secrets records. After a revision that failed or is under way the cluster
 * holds a mix, which only field ownership tells apart.
 *
 * @public
 */
export function recordsOfRelease(secret: Manifest): DesiredState {
  const { namespace, name } = releaseOf(secret);
  const [revision] = readRevisions(name, [secret]);
  if (!revision)
    throw new SourceError(
      `The record of Helm release ${namespace}/${name} is damaged or too large`,
    );
  const isSettled = revision.status === 'deployed';
  return {
    deployer: 'Helm',
    objects: recordsOfRevision(revision, 'Helm', { isSettled }),
    doubt: doubtAbout(revision.status),
    skippedFiles: [],
    deployed: [],
    release: `${namespace}/${name}`,
  };
}
