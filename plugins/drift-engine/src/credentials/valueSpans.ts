import { describesCredential } from './names';
import { type Span, seek, skip } from './spans';

const OPENING_QUOTE = /"""|'''|\\*["']/y;
const LINE_END = /\r?\n/g;
// What may follow a quoted value. Anything else continues it, as in `'it''s'`.
const AFTER_QUOTE = /[\s,;&)}\]>]|#|\/>|\\+[nr]|\\*"(?![\w"])|$/y;

/** The inside of the quotes that open at `start`, however deeply they are escaped. */
export function quotedAt(text: string, start: number): Span | undefined {
  const inside = skip(text, start, OPENING_QUOTE);
  if (inside === undefined) return undefined;
  const opening = text.slice(start, inside);
  const quote = opening.replaceAll('\\', '');
  const escapes = opening.length - quote.length;
  let at = text.indexOf(quote, inside);
  for (; at >= 0; at = text.indexOf(quote, at + 1)) {
    let slashes = 0;
    while (text[at - slashes - 1] === '\\') slashes++;
    // Each level of quoting doubles the backslashes that belong to the value.
    const closes = slashes % (2 * escapes + 2) === escapes;
    if (closes && skip(text, at + quote.length, AFTER_QUOTE) !== undefined)
      return [inside, at - escapes];
  }
  return [inside, text.length];
}

/** The list or map that opens at `start`. */
export function bracketedAt(text: string, start: number): Span {
  let depth = 0;
  for (let at = start; at < text.length; at++) {
    if (text[at] === '"')
      at = seek(text, quotedAt(text, skipBack(text, at))![1], /"/g);
    else if ('[{'.includes(text[at])) depth++;
    else if (']}'.includes(text[at]) && --depth === 0)
      // A password may itself start with a bracket, as `{noop}secret` does.
      return [start, seek(text, at + 1, /[\s,;}\]"'\\]/g)];
  }
  return [start, text.length];
}

function skipBack(text: string, quote: number): number {
  let start = quote;
  while (text[start - 1] === '\\') start--;
  return start;
}

/** The lines after the one with `index` that YAML counts to a key in `column`, without their indentation. */
export function linesBelow(
  text: string,
  index: number,
  column: number,
): Span[] {
  const lines: Span[] = [];
  let end = seek(text, index, LINE_END);
  while (end < text.length) {
    const start = text.indexOf('\n', end) + 1;
    const content = skip(text, start, /[ \t]*/y)!;
    end = seek(text, content, LINE_END);
    if (content === end) continue;
    const indentation =
      content - start + Number(text.startsWith('- ', content));
    if (indentation <= column) break;
    lines.push([content, end]);
  }
  return lines;
}

/** The values in the lines of a YAML list or map. Those of keys count only `withKeys`. */
export function valuesInLines(
  text: string,
  lines: Span[],
  withKeys: boolean,
): Span[] {
  const entries = lines.map(([start, end]) => {
    const [head, key] = /^(?:- +)?(?:["']?([\w./-]+)["']?:(?: +|$))?/.exec(
      text.slice(start, end),
    )!;
    return { key, span: [start + head.length, end] as const };
  });
  if (!withKeys && entries.some(({ key }) => key)) return [];
  return entries
    .filter(({ key }) => !key || !describesCredential(key))
    .map(({ span }) => span);
}
