import { isUtf8 } from 'node:buffer';
import { findAssignments } from './assignments';
import { findFormats, findShortOptions } from './formats';
import { type Span, hideSpans, spansOf } from './spans';

const BASE64 = /[A-Za-z0-9+/]{16}[A-Za-z0-9+/]*={0,2}/dg;
const SHORT_WORD = /^[\w.-]{0,15}$/;
const LINE_BREAKS: Record<string, string> = { '\\n': '\r\n', '"': '\n' };

/** Finds copies of values that are known to be secret. */
interface KnownValues {
  equals(text: string): boolean;
  findIn(text: string): Span[];
}

/** A file inside a JSON string, with its lines apart and each character where it was. */
const withLinesUnescaped = (text: string) =>
  text.replace(/\\.|"/g, found => LINE_BREAKS[found] ?? found);

function findInClear(text: string, known?: KnownValues): Span[] {
  return [
    ...findAssignments(text),
    ...(text.includes('\\n') ? findAssignments(withLinesUnescaped(text)) : []),
    ...findFormats(text),
    ...findShortOptions(text),
    ...(known?.findIn(text) ?? []),
  ];
}

/** The parts of a text that are credentials, or the base64 of a text that holds one. */
export function findCredentials(text: string, known?: KnownValues): Span[] {
  if (known?.equals(text)) return [[0, text.length]];
  // Most texts are steps of a path, too plain for any rule.
  if (SHORT_WORD.test(text)) return known?.findIn(text) ?? [];
  const encoded = spansOf(text, BASE64).filter(span => {
    const bytes = Buffer.from(text.slice(...span), 'base64');
    return isUtf8(bytes) && findInClear(String(bytes), known).length > 0;
  });
  return [...findInClear(text, known), ...encoded];
}

/** Hiding can make the rest read as another credential, so a changed text is read again. */
export function hideAll(text: string, spans: Span[], rounds = 3): string {
  const shown = hideSpans(text, spans);
  return shown === text || !rounds
    ? shown
    : hideAll(shown, findCredentials(shown), rounds - 1);
}

export function hideIn(text: string, known?: KnownValues): string {
  return hideAll(text, findCredentials(text, known));
}

/**
 * A text, such as a message, with each credential in it replaced by `(hidden)`.
 *
 * @public
 */
export function hideInText(text: string): string {
  return hideIn(text);
}
