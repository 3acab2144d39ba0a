import { SourceError } from '../model/errors';
import { type JsonMap, get, getString, isMap } from '../model/json';
import type { Manifest } from '../model/manifest';
import type { DeclaredObject } from '../sources/desiredState';
import type { KustomizationSpec } from './specs';

export type Controller = 'kustomize' | 'helm';

/** `applies` tells whether Flux still creates the object. */
const OPT_OUTS = [
  {
    controller: 'kustomize',
    key: 'reconcile',
    value: 'disabled',
    applies: false,
  },
  { controller: 'kustomize', key: 'ssa', value: 'Ignore', applies: false },
  { controller: 'kustomize', key: 'ssa', value: 'IfNotPresent', applies: true },
  {
    controller: 'helm',
    key: 'driftDetection',
    value: 'disabled',
    applies: true,
  },
];

/** Flux reads its per-object options from labels and annotations alike. */
export function marksOf(
  { metadata }: Manifest,
  controller: Controller,
  key: string,
): string[] {
  return ['labels', 'annotations'].flatMap(
    place =>
      getString(metadata, place, `${controller}.toolkit.fluxcd.io/${key}`) ??
      [],
  );
}

/** Only the source can opt out. The same mark set on the live object is itself drift. */
export function findOptOut(
  manifest: Manifest,
  controller: Controller,
): { mark: string; applies: boolean } | undefined {
  const found = OPT_OUTS.find(
    option =>
      option.controller === controller &&
      marksOf(manifest, controller, option.key).some(
        value => value.toLowerCase() === option.value.toLowerCase(),
      ),
  );
  return (
    found && {
      mark: `${controller}.toolkit.fluxcd.io/${found.key}: ${found.value}`,
      applies: found.applies,
    }
  );
}

export function withCommonMetadata(
  object: DeclaredObject,
  common: KustomizationSpec['commonMetadata'] = {},
): DeclaredObject {
  const metadata = { ...object.manifest.metadata };
  for (const [place, added] of Object.entries(common))
    metadata[place] = { ...(metadata[place] as JsonMap | undefined), ...added };
  return { ...object, manifest: { ...object.manifest, metadata } };
}

/** The engine knows an encrypted manifest, but not a Secret that kustomize made from an encrypted file. */
export function excludeGeneratedSops(object: DeclaredObject): DeclaredObject {
  const { kind, metadata, sops } = object.manifest;
  const data = get(object.manifest, 'data');
  const isEncrypted =
    kind === 'Secret' &&
    !sops &&
    isMap(data) &&
    Object.values(data).some(value =>
      Buffer.from(String(value), 'base64').includes('ENC[AES256_GCM,'),
    );
  if (!isEncrypted) return object;
  // Flux hashes the decrypted content, so each reference to the Secret would differ too.
  if (/-[245-9bcdfghkmt]{10}$/.test(metadata.name ?? ''))
    throw new SourceError(
      `Secret ${metadata.name}: a secretGenerator with SOPS files is supported only with disableNameSuffixHash`,
    );
  return {
    ...object,
    excluded: 'It is generated from a file that is encrypted with SOPS',
  };
}
