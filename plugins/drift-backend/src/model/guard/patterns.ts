import { ANY_STEP } from 'backstage-plugin-drift-common';

const ANY = '[^ ]*';
/** Unlike in `fieldSteps`, a name may hold `*`, as an ignore rule's does. */
const STEP = /[\w*-]+|\[(?:"(?:[^"\\]|\\.)*"|[^\]"])+\]/g;
const INDEX = /^\[(\d+)\]$/;
const QUOTED = /^\[(".*")\]$/;
const NAMED = /^\[name=(".*"|[^,]*)\]$/;
const KEYED =
  /[[,](?:port|containerPort|mountPath)=("(?:[^"\\]|\\.)*"|[^,\]]*)/;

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

const labelPattern = (text: string) =>
  wildcard(unquote(text).replaceAll(' ', '_'), ANY);

/** The policy calls a list's item `=NAME=KEY`, then puts its index first. An item with other keys stands for any. */
function stepPattern(step: string): string {
  if (step === ANY_STEP) return ANY;
  if (!step.startsWith('[')) return wildcard(step, '.*');
  const [index, key, name, other] = [INDEX, QUOTED, NAMED, KEYED].map(
    form => form.exec(step)?.[1],
  );
  if (index) return `${index}=${ANY}`;
  if (key) return wildcard(unquote(key), ANY);
  if (name) return `\\d*=${labelPattern(name)}=${ANY}`;
  return other ? `${ANY}=${labelPattern(other)}` : ANY;
}

/** Matches the policy's paths at or below these fields. Empty without any. */
export function pathsPattern(fields: string[]): string {
  const patterns = fields.flatMap(
    field => field.match(STEP)?.map(stepPattern).join(' ') ?? [],
  );
  return patterns.length ? `^(${patterns.join('|')})( |$)` : '';
}

/** Matches any of these names, in which `*` stands for any characters. */
export const namesPattern = (names: string[]) =>
  `^(${names.map(name => wildcard(name, '.*')).join('|')})$`;
