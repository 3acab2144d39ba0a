import { ANY_STEP } from 'backstage-plugin-drift-common';

const ANY = '[^ ]*';
/** Unlike in `fieldSteps`, a name may hold `*`, as an ignore rule's does. */
const STEP = /[\w*-]+|\[(?:"(?:[^"\\]|\\.)*"|[^\]"])+\]/g;
const INDEX = /^\[(\d+)\]$/;
const QUOTED = /^\[(".*")\]$/;
const PAIR = /[[,]([\w-]+)=("(?:[^"\\]|\\.)*"|[^,\]]*)/g;
const KEYS = ['port', 'containerPort', 'mountPath'];

/** In RE2, and free of the characters that separate parameters. */
const escape = (text: string) =>
  text.replace(
    /[^\w/:@-]/gu,
    character => `\\x{${character.codePointAt(0)!.toString(16)}}`,
  );

const wildcard = (text: string, any: string) =>
  text.split('*').map(escape).join(any);

function unquote(text: string): string {
  try {
    return text.startsWith('"') ? JSON.parse(text) : text;
  } catch {
    return text;
  }
}

const labelPattern = (text = '*') =>
  wildcard(unquote(text).replaceAll(' ', '_'), ANY);

/** The policy calls a list's item `=NAME=KEY`, then puts its index first. It cannot tell one by other keys. */
function itemPattern(step: string): string | undefined {
  const pairs = new Map(
    [...step.matchAll(PAIR)].map(([, key, value]) => [key, value]),
  );
  const name = pairs.get('name');
  const key = KEYS.map(one => pairs.get(one)).find(Boolean);
  return name || key
    ? `\\d*=${labelPattern(name)}=${labelPattern(key)}`
    : undefined;
}

function stepPattern(step: string): string | undefined {
  if (step === ANY_STEP) return ANY;
  if (!step.startsWith('[')) return wildcard(step, '.*');
  const [index, key] = [INDEX, QUOTED].map(form => form.exec(step)?.[1]);
  if (index) return `${index}=${ANY}`;
  return key ? wildcard(unquote(key), ANY) : itemPattern(step);
}

/** Matches the policy's paths at or below these fields. Empty without any. */
export function pathsPattern(fields: string[]): string {
  const patterns = fields.flatMap(field => {
    const steps = field.match(STEP)?.map(stepPattern);
    return steps?.every(Boolean) ? steps.join(' ') : [];
  });
  return patterns.length ? `^(${patterns.join('|')})( |$)` : '';
}

/** Matches any of these names, in which `*` stands for any characters. */
export const namesPattern = (names: string[]) =>
  `^(${names.map(name => wildcard(name, '.*')).join('|')})$`;
