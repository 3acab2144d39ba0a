import { type FieldPath, valueAt } from '../model/fieldPath';
import {
  type Json,
  type JsonMap,
  get,
  getString,
  isEmpty,
  isEqual,
  isMap,
} from '../model/json';
import { type FieldChange, changed } from './Change';
import { type Flag, flagChanges } from './flags';
import { parseImage } from './images';
import { type Operation, put } from './operations';

type Path = Operation['path'];

/** A value that the chart has, or that the object's template names without a default. */
interface Setting {
  path: Path;
  old?: Json;
}

/** A setting's new value. */
interface Proposal {
  value: Json | undefined;
  /** 0 for a likeness of names alone, and more the better the old value fits. */
  evidence: number;
  /** What it changes inside the setting. */
  within?: FieldPath;
}

/** One thing to change, and how a setting could do it. */
interface Wish {
  words: string;
  proposals(setting: Setting): Iterable<Proposal>;
}

interface Guess {
  values: JsonMap;
  score: number;
}

const MOST_GUESSES = 24;
const MOST_GUESSES_TO_BUILD_ON = 4;
const MOST_FLAGS = 8;

export function* walk(
  value: Json | undefined,
  path: Path = [],
): Generator<Setting> {
  if (path.length) yield { path, old: value ?? undefined };
  if (typeof value !== 'object' || !value) return;
  for (const [key, child] of Object.entries(value))
    yield* walk(child, [...path, Array.isArray(value) ? Number(key) : key]);
}

/** Equal for `replicas` and `replicaCount`, or `log-level` and `LOG_LEVEL`. */
const stem = (name: unknown) =>
  String(name)
    .toLowerCase()
    .replace(/[^a-z\d]/g, '')
    .replace(/(count|vars|variables|s)$/, '')
    .replace(/(argument|flag)$/, 'arg');

const isNamed = (path: Path, name: unknown) =>
  stem(name) !== '' && stem(path.join('')).endsWith(stem(name));

const isUnset = (value: Json | undefined) =>
  value === undefined || isEmpty(value);

function typedLike(old: Json | undefined, text: string): Json {
  if (typeof old === 'boolean' && /^(true|false)$/.test(text))
    return text === 'true';
  // Helm prints larger numbers with an exponent.
  const isNumber = typeof old === 'number' && /^(0|[1-9]\d{0,5})$/.test(text);
  return isNumber ? Number(text) : text;
}

/** If the chart puts the value into the text, alone or with other text. */
function* replacing({ old }: Setting, before: string, after: string) {
  if (old === undefined || old === '' || typeof old === 'object') return;
  const part = String(old);
  for (const at of new Set([before.indexOf(part), before.lastIndexOf(part)])) {
    const [head, tail] = [before.slice(0, at), before.slice(at + part.length)];
    if (at < 0 || !after.startsWith(head) || !after.endsWith(tail)) continue;
    const text = after.slice(head.length, after.length - tail.length);
    const isWhole = /(^|[=:])$/.test(head) && !tail;
    yield { value: typedLike(old, text), evidence: isWhole ? 2 : 0.5 };
  }
}

/** If the value has the name of the field, flag or variable, as `logLevel` has of `--log-level`. */
function* naming({ path, old }: Setting, name: unknown, value?: Json) {
  if (typeof old === 'object' || typeof value === 'object') return;
  if (!isNamed(path, name)) return;
  const off = typeof old === 'boolean' ? false : undefined;
  yield {
    value: typeof value === 'string' ? typedLike(old, value) : (value ?? off),
    evidence: 1,
  };
}

/** If the chart copies the value to the field of its name, as with `resources` or `extraEnv`. */
function* copying({ path, old }: Setting, change: FieldChange) {
  for (const [depth, step] of change.path.entries()) {
    const within = change.path.slice(depth + 1);
    const [item] = within;
    // Variables may come in groups, such as `env.open`.
    const isGroup = step === 'env' && isNamed(path.slice(0, -1), step);
    if (typeof step !== 'string' || !(isNamed(path, step) || isGroup)) continue;
    if (within.length && old !== undefined && typeof old !== 'object') continue;
    const proposal = (value?: Json) => ({ value, evidence: 0, within });
    if (!isMap(item) || !isMap(old))
      yield proposal(changed(old, change, depth + 1));
    // A map of names, from which the chart makes the list.
    if (isMap(item) && !Array.isArray(old) && within.length === 1)
      yield proposal(put(old, [String(item.name)], get(change.value, 'value')));
    // An empty value may stand for a preset, which any other replaces as a whole.
    if (!isMap(item) && isUnset(old)) {
      const field = change.path.slice(0, depth + 1);
      yield proposal(valueAt(changed(change.object.manifest, change), field));
    }
  }
}

/** If the value is a map of an image's parts. An empty or absent tag stands for the chart's appVersion. */
function* composing({ path, old }: Setting, desired: string, live: string) {
  if (!isMap(old) || !(isNamed(path, 'image') || 'tag' in old)) return;
  const [before, after] = [desired, live].map(parseImage);
  const value = { ...old };
  for (const part of ['tag', 'digest'] as const)
    if (before[part] !== after[part]) value[part] = after[part] ?? '';
  const repository = getString(old, 'repository') ?? '';
  if (before.name !== after.name) {
    const registry = repository && before.name.slice(0, -repository.length);
    const [host, ...rest] = after.name.split('/');
    if (after.name.startsWith(registry))
      value.repository = after.name.slice(registry.length);
    else Object.assign(value, { registry: host, repository: rest.join('/') });
  }
  const isOwn = repository && before.name.endsWith(repository);
  yield { value, evidence: isOwn ? 3 : 0, within: ['tag'] };
}

/** If the chart appends the value to its own arguments. */
function* listing({ path, old }: Setting, before?: Flag, after?: Flag) {
  if (!isNamed(path, 'args')) return;
  if (isMap(old)) {
    const { name } = (after ?? before)!;
    yield {
      value: put(old, [name], after && (after.value ?? '')),
      evidence: 0,
    };
  } else if (old === undefined || Array.isArray(old)) {
    const list = [...(old ?? [])];
    const at = before ? list.indexOf(before.words[0]) : list.length;
    if (at < 0) return;
    list.splice(at, before?.words.length ?? 0, ...(after?.words ?? []));
    yield { value: list, evidence: before ? 2 : 0 };
  }
}

function wishesOf(change: FieldChange): Wish[] {
  const { path, desired, value } = change;
  const last = path.at(-1);
  const flags = last === 'args' ? flagChanges(desired, value) : [];
  if (flags.length && flags.length <= MOST_FLAGS)
    return flags.map(({ before, after }) => ({
      words: (after ?? before)!.name,
      *proposals(setting) {
        if (before && after)
          yield* replacing(
            setting,
            before.words.join('='),
            after.words.join('='),
          );
        const { name } = (after ?? before)!;
        yield* naming(setting, name, after && (after.value ?? true));
        yield* listing(setting, before, after);
      },
    }));

  const item = last === 'value' ? path.at(-2) : last;
  const isScalar = (side?: Json) =>
    side !== undefined && typeof side !== 'object';
  return [
    {
      words: JSON.stringify(path),
      *proposals(setting) {
        if (isScalar(desired) && isScalar(value)) {
          const [before, after] = [desired, value].map(String);
          if (last === 'image') yield* composing(setting, before, after);
          yield* replacing(setting, before, after);
        }
        if (isMap(item))
          yield* naming(setting, item.name, get(value, 'value') ?? value);
        yield* copying(setting, change);
      },
    },
  ];
}

const wordsOf = (text: string) =>
  new Set((text.toLowerCase().match(/[a-z]{3,}/g) ?? []).map(stem));

const startsWith = (path: Path, start: Path) =>
  start.every((step, depth) => path[depth] === step);

/** All the values, changed in each way that could yield the change, the likeliest first. */
export function guessValues(values: JsonMap, change: FieldChange): JsonMap[] {
  const { resource, template } = change.object;
  const { subchart = [], reads = [] } = template ?? {};
  const named = reads.flatMap(read => {
    const path = read.split('.');
    return [[...subchart, ...path], ...(path[0] === 'global' ? [path] : [])];
  });
  const settingsOf = (current: JsonMap): Setting[] =>
    [
      ...walk(current),
      ...named
        .filter(path => valueAt(current, path) === undefined)
        .map(path => ({ path })),
    ].filter(({ path }) => startsWith(path, subchart) || path[0] === 'global');

  function* fulfil({ words, proposals }: Wish, guess: Guess) {
    const sought = [...wordsOf(`${words} ${resource.name}`)];
    for (const setting of settingsOf(guess.values))
      for (const { value, evidence, within = [] } of proposals(setting)) {
        const { path, old } = setting;
        if (isEqual(old, value)) continue;
        const text = JSON.stringify([path, within]).toLowerCase();
        const likeness = sought.filter(word => text.includes(word)).length;
        const isRead = named.some(start => startsWith(path, start));
        const score = (isRead ? 4 : 0) + evidence + likeness - path.length / 10;
        yield { from: guess.values, path, value, score: guess.score + score };
      }
  }

  let guesses: Guess[] = [{ values, score: 0 }];
  for (const wish of wishesOf(change))
    guesses = guesses
      .slice(0, MOST_GUESSES_TO_BUILD_ON)
      .flatMap(guess => [...fulfil(wish, guess)])
      .sort((a, b) => b.score - a.score)
      .slice(0, MOST_GUESSES)
      .map(({ from, path, value, score }) => ({
        values: put(from, path, value) as JsonMap,
        score,
      }));
  return guesses.map(guess => guess.values);
}
