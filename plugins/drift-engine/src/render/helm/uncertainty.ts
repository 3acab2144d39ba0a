import type { FieldPath } from '../../model/fieldPath';
import { type Json, get, isEqual, isMap } from '../../model/json';
import { TOKEN, mapActions } from './templates';

/**
 * Where two renders of one object differ.
 *
 * @public
 */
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

// What a render without the cluster cannot know, and a second render does not reveal.
const UNKNOWABLE = /^lookup$|\.Release\.Is(Upgrade|Install)$/;

const VALUE = /\.Values\.(\w+(?:\.\w+)*)$/;

// They only rank Adopt's guesses.
const MOST_VALUES = 2000;

interface Uses {
  unknowables: string[];
  values: string[];
}

interface Template {
  unknowables: Set<string>;
  values: Set<string>;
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
      templates.set(key, {
        unknowables: new Set(),
        values: new Set(),
        includes: new Set(),
      });
    return templates.get(key)!;
  };
  const open = [templateNamed(name)];
  mapActions(text, action => {
    const tokens: string[] = action.match(TOKEN) ?? [];
    const [keyword] = tokens;
    const current = open.at(-1)!;
    tokens.forEach((token, index) => {
      const [use] = UNKNOWABLE.exec(token) ?? [];
      if (use) current.unknowables.add(use);
      const [, value] = VALUE.exec(token) ?? [];
      if (value && current.values.size < MOST_VALUES) current.values.add(value);
      if (token === 'include' || token === 'template')
        current.includes.add(tokens[index + 1]);
    });
    if (keyword === 'define') open.push(templateNamed(tokens[1]));
    else if (['if', 'range', 'with', 'block'].includes(keyword))
      open.push(current);
    else if (keyword === 'end' && open.length > 1) open.pop();
    return action;
  });
}

/**
 * Tells what a template file depends on: which values, and which of `lookup` and the release's
 * install state. Helm names a subchart by its alias, so files are matched by their path below `templates/`.
 */
export function findUses(files: Map<string, string>): (source: string) => Uses {
  const templates = new Map<string, Template>();
  const keyOf = (path: string) =>
    `${path.includes('/charts/') ? 'subchart' : 'chart'}:${path.split('/templates/').at(-1)}`;
  files.forEach((text, path) => scan(text, keyOf(path), templates));
  const usesOf = (key: string): Uses => {
    const reached = new Set([key]);
    const unknowables = new Set<string>();
    const values = new Set<string>();
    for (const name of reached) {
      const template = templates.get(name);
      template?.includes.forEach(included => reached.add(included));
      template?.unknowables.forEach(use => unknowables.add(use));
      if (values.size < MOST_VALUES)
        template?.values.forEach(value => values.add(value));
    }
    // A part of a string keeps all of that string in memory, and a clone does not.
    return structuredClone({
      unknowables: [...unknowables],
      values: [...values],
    });
  };
  const known = new Map<string, Uses>();
  return source => {
    const key = keyOf(source);
    if (!known.has(key)) known.set(key, usesOf(key));
    return known.get(key)!;
  };
}
