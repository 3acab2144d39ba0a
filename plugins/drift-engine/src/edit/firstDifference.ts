import type { Plan } from '../check/plan';
import type { Finding } from '../model/finding';
import { type Json, canonicalText } from '../model/json';
import { formatResource, resourceKey } from '../model/manifest';
import { put } from './operations';

type Field = Pick<Finding, 'resource' | 'path'>;

/** Tools add and drop empty maps, lists and nulls at will. One that matters shows as a new finding. */
function comparable(value: Json | undefined): string {
  if (typeof value !== 'object') return canonicalText(value);
  if (Array.isArray(value))
    return value.map(item => `[${comparable(item)}]`).join('');
  return Object.entries(value ?? {})
    .map(([key, child]) => [JSON.stringify(key), comparable(child ?? null)])
    .filter(([, text]) => text)
    .map(([key, text]) => `{${key}:${text}}`)
    .sort()
    .join('');
}

function contentsOf({ objects }: Plan, except: Field[]): Map<string, string> {
  const contents = new Map<string, string>();
  for (const object of objects) {
    if (object.hasVaryingName) continue;
    const { resource, manifest, unknownFields = [] } = object;
    const paths = unknownFields.map(({ path }) => path).reverse();
    for (const field of except)
      if (resourceKey(field.resource) === resourceKey(resource))
        paths.push(field.path);
    const rest = paths.reduce<Json | undefined>(
      (value, path) => put(value, path, undefined),
      manifest,
    );
    const name = formatResource(resource);
    if (rest) contents.set(name, (contents.get(name) ?? '') + comparable(rest));
  }
  return contents;
}

/**
 * The first object that two renders declare differently, leaving out what varies with each render.
 *
 * @public
 */
export function firstDifference(
  before: Plan,
  after: Plan,
  except: Field[] = [],
): string | undefined {
  const [a, b] = [before, after].map(plan => contentsOf(plan, except));
  return [...a.keys(), ...b.keys()].find(name => a.get(name) !== b.get(name));
}
