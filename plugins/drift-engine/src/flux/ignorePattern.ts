import { RE2JS } from 're2js';
import { SourceError } from '../model/errors';

const LONGEST = 1024;
const TOKEN = /\\.|(?<=^|\/)\*\*(?:\/|$)|\*+|\[[^\]]+\]|./gsu;

/** One line of a `.sourceignore`, as RE2, so that no pattern can stall the backend. */
export function compileIgnorePattern(line: string): (file: string) => boolean {
  if (line.length > LONGEST)
    throw new SourceError(
      `An ignore pattern is longer than ${LONGEST} characters`,
    );
  const pattern = line.replace(/(?<!\\) +$/, '');
  const isFolder = pattern.endsWith('/');
  const path = isFolder ? pattern.slice(0, -1) : pattern;
  const source = path.replace(/^\//, '').replace(TOKEN, token => {
    if (token === '**/') return '(?:.*/)?';
    if (token.startsWith('*')) return '[^/]*';
    if (token === '?') return '[^/]';
    if (/^\[./s.test(token)) return token.replace(/^\[!/, '[^');
    return RE2JS.quote(token.replace(/^\\(?=.)/s, ''));
  });
  const above = path.includes('/') ? '' : '(?:.*/)?';
  const below = isFolder ? '/.*' : '(?:/.*)?';
  try {
    const expression = RE2JS.compile(above + source + below, RE2JS.DOTALL);
    return file => expression.matches(file);
  } catch {
    // Flux lets a malformed pattern match nothing.
    return () => false;
  }
}
