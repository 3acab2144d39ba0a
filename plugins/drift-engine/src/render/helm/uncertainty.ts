import { readFile, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { FieldPath } from '../../model/fieldPath';
import { type Json, get, isEqual, isMap } from '../../model/json';

/** Where two renders of one object differ. */
export function differingPaths(
  a: Json | undefined,
  b: Json | undefined,
  path: FieldPath = [],
): FieldPath[] {
  if (isMap(a) && isMap(b)) {
    const keys = new Set([...Object.keys(a), ...Object.keys(b)]);
    return [...keys].flatMap(key =>
      differingPaths(get(a, key), get(b, key), [...path, key]),
    );
  }
  if (Array.isArray(a) && Array.isArray(b) && a.length === b.length) {
    return a.flatMap((item, index) =>
      differingPaths(item, b[index], [...path, index]),
    );
  }
  return isEqual(a, b) ? [] : [path];
}

// What a render without the cluster cannot know, and two renders in a row do not reveal.
const UNKNOWABLE =
  /(?<![\w.$"-])(lookup|now)(?![\w"-])|\.Release\.(?:Revision|IsUpgrade|IsInstall)\b/g;
const ACTION = /\{\{(.*?)\}\}/gs;

interface Template {
  uses: Set<string>;
  includes: Set<string>;
}

/** Adds a file's own text under `name`, and each of its `define` blocks under the block's name. */
function scan(
  text: string,
  name: string,
  templates: Map<string, Template>,
): void {
  const templateNamed = (key: string) => {
    if (!templates.has(key))
      templates.set(key, { uses: new Set(), includes: new Set() });
    return templates.get(key)!;
  };
  const open = [templateNamed(name)];
  for (const [, action] of text
    .replace(/\{\{-?\s*\/\*.*?\*\/\s*-?\}\}/gs, '')
    .matchAll(ACTION)) {
    const [, keyword, defined] =
      /^-?\s*(\w+)(?:\s+"([^"]+)")?/.exec(action) ?? [];
    const current = open.at(-1)!;
    for (const [use] of action
      .replace(/"(?:[^"\\]|\\.)*"/g, '""')
      .matchAll(UNKNOWABLE))
      current.uses.add(use);
    for (const [, included] of action.matchAll(
      /\b(?:include|template)\s+"([^"]+)"/g,
    ))
      current.includes.add(included);
    if (keyword === 'define') open.push(templateNamed(defined));
    else if (['if', 'range', 'with', 'block'].includes(keyword))
      open.push(current);
    else if (keyword === 'end' && open.length > 1) open.pop();
  }
}

/**
 * For a staged chart: which of `lookup`, `now` and `.Release.*` a template file depends on. Helm
 * names a subchart by its alias, so files are matched by their path below `templates/`.
 */
export async function findUnknowables(
  folder: string,
): Promise<(source: string) => string[]> {
  const templates = new Map<string, Template>();
  const keyOf = (path: string) =>
    `${path.includes('/charts/') ? 'subchart' : 'chart'}:${path.split('/templates/').at(-1)}`;
  for (const entry of await readdir(folder, {
    recursive: true,
    withFileTypes: true,
  })) {
    const file = join(entry.parentPath, entry.name);
    const path = file.slice(folder.length);
    if (entry.isFile() && path.includes('/templates/'))
      scan(await readFile(file, 'utf8'), keyOf(path), templates);
  }
  return source => {
    const reached = new Set([keyOf(source)]);
    for (const name of reached)
      templates.get(name)?.includes.forEach(included => reached.add(included));
    return [
      ...new Set(
        [...reached].flatMap(name => [...(templates.get(name)?.uses ?? [])]),
      ),
    ];
  };
}
