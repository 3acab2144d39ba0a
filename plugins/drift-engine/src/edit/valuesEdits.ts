import { valueAt } from '../model/fieldPath';
import type { Json, JsonMap } from '../model/json';
import { parseYamlMap, readTreeFile } from '../render/files';
import { mergeValues } from '../render/helm/chartValues';
import type { Recipe } from '../sources/desiredState';
import { CannotAdopt } from './CannotAdopt';
import type { Change } from './Change';
import { type Edit, fileEdit, openFile } from './files';
import { type Operation, operationsBetween, put } from './operations';
import { guessValues, walk } from './valueGuesses';

const MOST_VALUES = 20_000;

/** The file's values, such that all values together become `wanted`. */
function overriding(own: Json, below: Json, merged: Json, wanted: Json): Json {
  return operationsBetween(merged, wanted).reduce((result, operation) => {
    // Helm merges maps and replaces lists.
    const list = operation.path.findIndex(step => typeof step === 'number');
    const path = list < 0 ? operation.path : operation.path.slice(0, list);
    const removal = valueAt(below, path) === undefined ? undefined : null;
    return put(result, path, valueAt(wanted, path) ?? removal)!;
  }, own);
}

/** Edits of the last of the target's values files. */
export async function* valuesEdits(
  { values: files }: Recipe & { tool: 'helm' },
  change: Change,
): AsyncGenerator<Edit> {
  if (change.is === 'import')
    throw new CannotAdopt('A new object needs a template in the chart');
  const last = files.at(-1);
  const file = last && (await openFile(last.tree, last.path));
  if (!file) throw new CannotAdopt('The target has no values file in Git');

  const { resource, template } = change.object;
  let below = template?.defaults ?? {};
  for (const { tree, path } of files.slice(0, -1)) {
    const text = await readTreeFile(tree, path);
    below = mergeValues(below, parseYamlMap(text ?? '', path));
  }
  const own = (file.valueOf(0) ?? {}) as JsonMap;
  const merged = mergeValues(below, own);
  if ([...walk(merged)].length > MOST_VALUES)
    throw new CannotAdopt(`The chart has more than ${MOST_VALUES} values`);
  const wanted =
    change.is === 'field'
      ? guessValues(merged, change)
      : switchedOff(merged, resource.kind);
  for (const values of wanted)
    // The file may be the chart's own defaults, and then a key goes without a null.
    for (const lower of [{}, below]) {
      const after = file.with(0, overriding(own, lower, merged, values));
      yield { tree: last.tree, files: [fileEdit(file, after)] };
    }
}

/** All the values with one switch turned off, those named after the kind first. */
function switchedOff(values: JsonMap, kind: string): Json[] {
  const isNamed = (path: Operation['path']) =>
    Number(path.join().toLowerCase().includes(kind.toLowerCase()));
  return [...walk(values)]
    .filter(({ old }) => old === true)
    .sort((a, b) => isNamed(b.path) - isNamed(a.path))
    .map(({ path }) => put(values, path, false)!);
}
