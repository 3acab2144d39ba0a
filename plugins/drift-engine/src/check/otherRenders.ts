import { put } from '../edit/operations';
import { type FieldPath, valueAt } from '../model/fieldPath';
import { type Json, getString } from '../model/json';
import { type Manifest, groupKindOf } from '../model/manifest';
import type { DeclaredObject } from '../sources/desiredState';

function lastPathOf(value: Json | undefined): FieldPath {
  const last = typeof value === 'object' && Object.entries(value ?? {}).at(-1);
  if (!last) return [];
  const [key, child] = last;
  return [Array.isArray(value) ? Number(key) : key, ...lastPathOf(child)];
}

/** Helm 3 trims each document and Helm 4 does not, which shows in a block of text at its end. */
function withLiveEnding(manifest: Manifest, live: Manifest): Manifest[] {
  const path = lastPathOf(manifest);
  const text = valueAt(manifest, path);
  const isEncoded = groupKindOf(live) === 'Secret' && path[0] === 'stringData';
  const found = isEncoded
    ? Buffer.from(
        getString(live, 'data', String(path[1])) ?? '',
        'base64',
      ).toString()
    : valueAt(live, path);
  return typeof text === 'string' &&
    typeof found === 'string' &&
    text.endsWith('\n') &&
    found.endsWith('\n') &&
    text.trimEnd() === found.trimEnd()
    ? [put(manifest, path, found) as Manifest]
    : [];
}

/** What another version of Helm may have made of the object's template. */
export function otherRendersOf(
  { manifest, template }: DeclaredObject,
  live: Manifest,
): Manifest[] {
  if (!template) return [];
  const others = template.otherRender ? [template.otherRender] : [];
  return [
    ...others,
    ...[manifest, ...others].flatMap(one => withLiveEnding(one, live)),
  ];
}
