import { SourceError } from '../model/errors';
import { type Json, type JsonMap, get, isMap } from '../model/json';

// Helm's `--set` syntax is read here because a command line would show a Secret to other processes.

const HIGHEST_INDEX = 65_536;
const unescape = (text: string) => text.replace(/\\(.)/gs, '$1');

function splitUnescaped(text: string, separator: string): string[] {
  const parts = [''];
  for (const [token] of text.matchAll(/\\?./gs)) {
    if (token === separator) parts.push('');
    else parts[parts.length - 1] += token;
  }
  return parts;
}

/** In quotes it is text; else it may be a boolean, null, an integer or a `{list}`. */
export function parseSetValue(text: string, origin: string): Json {
  const [, quote, quoted] = /^(['"])(.*)\1$/s.exec(text) ?? [];
  const read = (part: string) =>
    quote ? unescape(part) : typed(unescape(part));
  const value = quoted ?? text;
  if (/^\{.*\}$/s.test(value))
    return splitUnescaped(value.slice(1, -1), ',').map(read);
  if (splitUnescaped(value, ',').length > 1)
    throw new SourceError(
      `spec.valuesFrom: ${origin} has a comma, which targetPath supports only escaped or with literal: true`,
    );
  return read(value);
}

function typed(text: string): Json {
  if (/^(true|false|null)$/i.test(text)) return JSON.parse(text.toLowerCase());
  if (!/^(0|[1-9]\d*|[+-]\d+)$/.test(text)) return text;
  const integer = BigInt(text);
  if (BigInt.asIntN(64, integer) !== integer) return text;
  return Number.isSafeInteger(Number(text)) ? Number(text) : integer;
}

/** For a path such as `hosts[0].annotations.example\.com/team`. */
export function setAtPath(values: JsonMap, path: string, value: Json): JsonMap {
  const steps = splitUnescaped(path, '.').flatMap(part => {
    const [, key, indexes = ''] =
      /^((?:\\.|[^\\[=,])+)((?:\[\d+\])*)$/.exec(part) ?? [];
    const positions = (indexes.match(/\d+/g) ?? []).map(Number);
    if (!key || positions.some(position => position > HIGHEST_INDEX))
      throw new SourceError(
        `spec.valuesFrom: the targetPath ${path} is not supported`,
      );
    return [unescape(key), ...positions];
  });
  const set = (
    holder: Json | undefined,
    [step, ...rest]: Array<string | number>,
  ): Json => {
    if (step === undefined) return value;
    if (typeof step === 'string')
      return {
        ...(isMap(holder) && holder),
        [step]: set(get(holder, step), rest),
      };
    const list = Array.isArray(holder) ? holder : [];
    return Array.from(
      { length: Math.max(list.length, step + 1) },
      (_, index) =>
        index === step ? set(list[index], rest) : (list[index] ?? null),
    );
  };
  return set(values, steps) as JsonMap;
}
