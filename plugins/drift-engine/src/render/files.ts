import { readFileSync, readdirSync, statSync } from 'node:fs';
import { SourceError } from '../model/errors';
import { type JsonMap, isMap } from '../model/json';
import { decodeText } from '../sources/decodeText';
import { giveWay } from '../sources/giveWay';
import { MAP_LIMITS } from '../sources/limits';
import { checkFileSize } from '../sources/manifests';
import { documentsIn } from '../sources/parseDocuments';
import { SourceBudget } from '../sources/SourceBudget';
import { locate, mustLocate, withinTree } from './Stage';
import type { Tree } from './host';

export const KUSTOMIZATION_FILES = [
  'kustomization.yaml',
  'kustomization.yml',
  'Kustomization',
];

/**
 * A file's text, or undefined if it does not exist.
 *
 * @public
 */
export function readTreeFile(
  tree: Tree,
  path: string,
): Promise<string | undefined> {
  return tree.withFiles(async checkout => {
    await giveWay();
    const file = locate(checkout, withinTree('.', path));
    if (!file) return undefined;
    const stats = statSync(file);
    if (!stats.isFile()) throw new SourceError(`${path} is not a file`);
    checkFileSize(stats.size, path);
    return decodeText(readFileSync(file), path);
  }, path);
}

/**
 * The names in a folder, sorted; undefined for a file.
 *
 * @public
 */
export function listTreeFolder(
  tree: Tree,
  path: string,
): Promise<string[] | undefined> {
  return tree.withFiles(async checkout => {
    const target = mustLocate(checkout, withinTree('.', path));
    return statSync(target).isDirectory()
      ? readdirSync(target).sort()
      : undefined;
  }, path);
}

/** @public */
export async function detectSourceType(
  tree: Tree,
  path: string,
): Promise<'helm' | 'kustomize' | 'manifests'> {
  const names = (await listTreeFolder(tree, path)) ?? [];
  if (names.some(name => KUSTOMIZATION_FILES.includes(name)))
    return 'kustomize';
  return names.includes('Chart.yaml') ? 'helm' : 'manifests';
}

/**
 * The one map in a YAML or JSON text; empty for an empty text.
 *
 * @public
 */
export function parseYamlMap(text: string, file: string): JsonMap {
  const [{ value } = { value: {} }, second] = documentsIn(
    text,
    file,
    new SourceBudget(MAP_LIMITS),
  );
  if (second || !isMap(value))
    throw new SourceError(`${file} must hold one map`);
  return value;
}
