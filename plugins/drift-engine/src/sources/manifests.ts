import { LimitError, SourceError } from '../model/errors';
import { type Json, get, getString, isMap } from '../model/json';
import type { Manifest } from '../model/manifest';
import { decodeText } from './decodeText';
import type { DeclaredObject, DesiredState } from './desiredState';
import { giveWay } from './giveWay';
import { LIMITS, formatMebibytes } from './limits';
import { type Document, documentsIn } from './parseDocuments';
import { SourceBudget } from './SourceBudget';

// Files of other tools that borrow the shape of a manifest.
const FOREIGN_API =
  /^(([a-z]+\.)?backstage\.io|kustomize\.config\.k8s\.io|skaffold|kind\.x-k8s\.io|eksctl\.io|kpt\.dev|pipecd\.dev)\//;

function isForeign(value: Json): boolean {
  return (
    FOREIGN_API.test(getString(value, 'apiVersion') ?? '') ||
    get(
      value,
      'metadata',
      'annotations',
      'config.kubernetes.io/local-config',
    ) === 'true'
  );
}

/** Also true for a manifest that lacks a part, so that a typo is an error and not a skipped file. */
function resemblesManifest(value: Json): boolean {
  const has = (...keys: string[]) =>
    keys.some(key => get(value, key) !== undefined);
  if (has('apiVersion') && has('kind'))
    return has('metadata', 'spec', 'data', 'stringData', 'items');
  return has('apiVersion', 'kind') && has('metadata');
}

function toObjects(value: Json, origin: string): DeclaredObject[] {
  if (isForeign(value)) return [];
  const [apiVersion, kind] = ['apiVersion', 'kind'].map(field => {
    const text = getString(value, field);
    if (!text) throw new SourceError(`${origin}: the object has no ${field}`);
    return text;
  });
  const items = get(value, 'items');
  if (
    kind.endsWith('List') &&
    (Array.isArray(items) || !getString(value, 'metadata', 'name'))
  ) {
    // The items of a typed list, such as a ConfigMapList, may leave their type out.
    const implied =
      kind === 'List'
        ? {}
        : { apiVersion, kind: kind.slice(0, -'List'.length) };
    return (Array.isArray(items) ? items : []).flatMap((item, index) =>
      toObjects(
        isMap(item) ? { ...implied, ...item } : item,
        `${origin} (item ${index + 1})`,
      ),
    );
  }
  for (const field of ['name', 'namespace']) {
    if (typeof (get(value, 'metadata', field) ?? '') !== 'string') {
      throw new SourceError(
        `${origin}: metadata.${field} must be text; put it in quotes`,
      );
    }
  }
  if (
    !getString(value, 'metadata', 'name') &&
    !getString(value, 'metadata', 'generateName')
  ) {
    throw new SourceError(`${origin}: the ${kind} has no metadata.name`);
  }
  return [{ manifest: value as Manifest, origin }];
}

/**
 * The objects in one file; none if it is not a manifest.
 *
 * @public
 */
export function parseManifests(
  bytes: Uint8Array,
  file: string,
): DeclaredObject[] {
  const budget = new SourceBudget();
  return manifestsAmong([...documentsOf(bytes, file, budget)], file, budget);
}

/** The same for one of a source's several files, without holding up the process. */
export async function parseManifestsWithin(
  budget: SourceBudget,
  bytes: Uint8Array,
  file: string,
): Promise<DeclaredObject[]> {
  const documents = [];
  for (const document of documentsOf(bytes, file, budget)) {
    documents.push(document);
    await giveWay();
  }
  return manifestsAmong(documents, file, budget);
}

function documentsOf(bytes: Uint8Array, file: string, budget: SourceBudget) {
  checkFileSize(bytes.length, file);
  return documentsIn(decodeText(bytes, file), file, budget);
}

function manifestsAmong(
  parsed: Document[],
  file: string,
  budget: SourceBudget,
): DeclaredObject[] {
  const documents = parsed.flatMap(({ value, line }) =>
    // Some tools print a bare array of objects.
    (Array.isArray(value) ? value : [value]).map(item => ({
      value: item,
      origin: `${file}:${line}`,
    })),
  );
  if (
    !documents.some(
      ({ value }) => resemblesManifest(value) && !isForeign(value),
    )
  )
    return [];
  const objects = documents
    .filter(({ value }) => !isMap(value) || Object.keys(value).length)
    .flatMap(({ value, origin }) => toObjects(value, origin));
  budget.spend('objects', objects.length, file);
  return objects;
}

export function checkFileSize(bytes: number, file: string): void {
  if (bytes > LIMITS.fileBytes) {
    throw new LimitError(
      `${file}: larger than the limit of ${formatMebibytes(LIMITS.fileBytes)} for one file`,
    );
  }
}

/**
 * Refuses a source without objects, which would otherwise pass as in sync.
 *
 * @public
 */
export function requireObjects(
  state: DesiredState,
  source: string,
): DesiredState {
  if (state.objects.length) return state;
  const skipped = state.skippedFiles.slice(0, 5).map(({ file }) => file);
  const hint = skipped.length
    ? ` (skipped: ${skipped.join(', ')}${state.skippedFiles.length > 5 ? ', ...' : ''})`
    : '';
  throw new SourceError(`${source} holds no Kubernetes objects${hint}`);
}
