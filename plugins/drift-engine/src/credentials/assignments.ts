import {
  STAND_IN,
  credentialNamed,
  isCredentialFlag,
  isHarmless,
} from './names';
import { type Span, seek, skip } from './spans';
import { bracketedAt, linesBelow, quotedAt, valuesInLines } from './valueSpans';

const LONGEST_LEAD = 200;
const QUOTE = String.raw`(?:\\*["'])?`;
const sticky = (source: string) => new RegExp(source, 'iy');

// What may stand between a name and its value.
const EQUALS = sticky(String.raw`${QUOTE}\]?[ \t]*(?:=>|:=|\?=|=)[ \t]*`);
const COLON = sticky(
  String.raw`\\*["'][ \t]*:\s*(?=\\*["'])|\\*["'][ \t]*:[ \t]*|[ \t]*:(?:[ \t]+|(?=[\r\n"']))`,
);
const VALUE_FIELD = sticky(
  String.raw`${QUOTE}(?:[\s,]|\\+n)+${QUOTE}value${QUOTE} ?[:=] *`,
);
const NEXT_ARGUMENT = sticky(
  String.raw`${QUOTE}(?:,\s*|\r?\n\s*- +|[ \t]+(?:\\\r?\n\s*)?)(?!${QUOTE}--|-[a-z]\b|[\s|&;>\\](?!["']))`,
);
const ELEMENT = sticky(String.raw`(?:\s[^<>]{0,200})?>`);
const NAMED_ELEMENT = sticky(String.raw`["']>|</(?:name|key)>\s*<\w+>`);
const ONE_WORD =
  /(?::|[ \t]+)(?=["']|[^\s=:]\S*(?:[ \t]*(?:[\r\n]|$)|[ \t]+#))/y;
// `value` before `name`, as sorted keys and some people have it.
const VALUE_FIRST = /(?<![\w.-])\\{0,7}["']?value\\{0,7}["']? ?[:=] */g;
const THEN_NAME = sticky(
  String.raw`${QUOTE}(?:[\s,]|\\+n){1,80}${QUOTE}name${QUOTE} ?[:=] *${QUOTE}([\w.-]+)`,
);

const SCHEME = /(?:bearer|basic|token|digest|apikey) +(?=\S)/iy;
const NO_VALUE = new RegExp(
  String.raw`(?:${STAND_IN})(?=[\s"',;&}\]<\\]|$)`,
  'y',
);
// A setting that has its line may hold spaces. One among others ends at the first.
const END_OF_SETTING =
  /(?<![\\\r])\r?\n|[ ;](?:[\w.-]{1,64}=[^=\s]|--?[a-z])/gi;
const END_OF_WORD =
  /\s|\\n[\w.-]{1,64}[=:]|[;&,](?:[\w.-]{1,64}[=:]|\s|\\?"|$)|\\?["'](?:[\s,}\]>]|\/>|$)|\}+(?:[\s,]|$)/g;

interface Name {
  text: string;
  end: number;
  reach: 'all' | 'plain';
  /** The rest of its line before it. */
  lead: string;
}

/** The values that a text gives to credentials' names, in any common syntax. */
export function findAssignments(text: string): Span[] {
  const spans: Span[] = [];
  const names = /[\w.-]+/g;
  let sectionEnd = 0;
  for (let match = names.exec(text); match; match = names.exec(text)) {
    const name = readName(text, match);
    if (!name) continue;
    const value = valueOf(text, name);
    if (value === 'section' && name.end >= sectionEnd) {
      const lines = linesBelow(text, name.end, columnOf(name) ?? Infinity);
      const values = valuesInLines(text, lines, name.reach === 'all');
      values.forEach(span => spans.push(span));
      if (values.length) sectionEnd = lines.at(-1)![1];
    } else if (value && value !== 'section') {
      spans.push(value);
      // Skipping keeps the time linear. A value that ran too far may end in the next one's name.
      names.lastIndex = Math.max(name.end, value[1] - LONGEST_LEAD);
    }
  }
  return [...spans, ...valuesBeforeNames(text)].filter(
    span => !isHarmless(text.slice(...span).replace(/^(["'])(.*)\1$/, '$2')),
  );
}

function valuesBeforeNames(text: string): Span[] {
  return Array.from(text.matchAll(VALUE_FIRST)).flatMap(
    ({ 0: key, index }): Span[] => {
      // A bounded look keeps the time linear.
      const start = index + key.length;
      const near = text.slice(start, start + LONGEST_LEAD * 2);
      const [from, to] = quotedAt(near, 0) ?? [
        0,
        seek(near, 0, /\r?\n|, *name\b/g),
      ];
      THEN_NAME.lastIndex = to;
      const [, name = ''] = THEN_NAME.exec(near) ?? [];
      return credentialNamed(name) ? [[start + from, start + to]] : [];
    },
  );
}

function readName(
  text: string,
  { 0: name, index }: RegExpExecArray,
): Name | undefined {
  const isQueryKey = /^(key|sig|.*signature)$/i.test(name);
  const reach =
    isQueryKey && /[?&]/.test(text[index - 1] ?? '')
      ? 'plain'
      : credentialNamed(name);
  if (!reach) return undefined;
  const before = text.slice(Math.max(0, index - LONGEST_LEAD), index);
  const lead = before.slice(before.lastIndexOf('\n') + 1);
  return { text: name, end: index + name.length, reach, lead };
}

/** Where the name's key starts, if it is the first thing on its line. */
function columnOf({ lead }: Name): number | undefined {
  return /^([\s#]*(?:- +)*)(?:export |set |ENV |ARG )?["']?(?:[\w.-]+\/)?$/.exec(
    lead,
  )?.[1].length;
}

function valueOf(text: string, name: Name): Span | 'section' | undefined {
  const after = (pattern: RegExp) => skip(text, name.end, pattern);
  const column = columnOf(name);
  const startsLine = column !== undefined;

  const content =
    after(NAMED_ELEMENT) ?? (/<(\w+:)?$/.test(name.lead) && after(ELEMENT));
  if (content) return elementText(text, content);

  const field = after(VALUE_FIELD);
  if (field) {
    const key = text.lastIndexOf('value', field);
    const [indentation] = /[ \t]*$/.exec(
      text.slice(Math.max(0, key - 80), key),
    )!;
    return text[key - indentation.length - 1] === '\n'
      ? yamlValue(text, field, indentation.length)
      : valueAt(text, field, END_OF_WORD);
  }

  const colon = after(COLON);
  const start = after(EQUALS) ?? colon;
  if (start !== undefined) {
    if (skip(text, start, /(?:#.*)?\r?\n/y) && colon) return 'section';
    if (name.reach === 'plain' && text[start] === '{') return undefined;
    // JSON's lines end in a comma, which is no part of a value.
    if (colon && startsLine && !name.lead.endsWith('"'))
      return yamlValue(text, start, column);
    // In `A= B=1` the value is empty.
    if (skip(text, name.end, /= +[\w.-]+=[^=]/y)) return undefined;
    const isSetting = startsLine && !colon;
    return valueAt(text, start, isSetting ? END_OF_SETTING : END_OF_WORD);
  }

  const isPassword = /pass(w(or)?d)?$/i.test(name.text);
  const argument =
    (isCredentialFlag(name.text) && after(NEXT_ARGUMENT)) ||
    // As in `requirepass x`, but not in "Token expired".
    (startsLine &&
      !name.lead.endsWith('/') &&
      (isPassword || !/^[A-Z]?[a-z]+$/.test(name.text.replace(/auth$/, '_'))) &&
      after(ONE_WORD)) ||
    // As in nginx's `proxy_set_header X-Api-Key x;`.
    (/^\s*\w+_header +$/.test(name.lead) && after(/ +(?!\$)/y)) ||
    // As in SQL and .netrc.
    (isPassword && after(/ +(?=')/y)) ||
    (isPassword && /\blogin \S+ $/.test(name.lead) && after(/ +/y)) ||
    // As in `define('DB_PASSWORD', 'x')`.
    (/\(["']$/.test(name.lead) && after(/["'], *(?=["'])/y));
  return argument ? valueAt(text, argument, END_OF_WORD) : undefined;
}

function valueAt(text: string, index: number, end: RegExp): Span | undefined {
  const quoted = quotedAt(text, index);
  const first = quoted?.[0] ?? index;
  const start = skip(text, first, SCHEME) ?? first;
  if (quoted) return [Math.min(start, quoted[1]), quoted[1]];
  if (skip(text, start, NO_VALUE)) return undefined;
  if (!/[[{]/.test(text[start] ?? '')) return [start, seek(text, start, end)];
  const [, closed] = bracketedAt(text, start);
  return [start, end === END_OF_WORD ? closed : seek(text, closed, end)];
}

/** Block scalars and folded lines go on for as long as they are indented. */
function yamlValue(text: string, start: number, column: number) {
  if (quotedAt(text, start) || skip(text, start, NO_VALUE))
    return valueAt(text, start, END_OF_WORD);
  const end =
    linesBelow(text, start, column).at(-1)?.[1] ?? seek(text, start, /\r?\n/g);
  return [skip(text, start, SCHEME) ?? start, end] as const;
}

function elementText(text: string, start: number): Span | undefined {
  const data = skip(text, start, /\s*<!\[CDATA\[/y);
  if (data) return [data, seek(text, data, /\]\]>/g)];
  const inner = skip(text, start, /\s*<value>/y) ?? start;
  const end = seek(text, inner, /</g);
  return text[end + 1] === '/' ? [inner, end] : undefined;
}
