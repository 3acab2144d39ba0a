import { RE2JS } from 're2js';
import { SourceError } from '../model/errors';

const LONGEST = 4096;
const TOKEN = /\\.|\*\*\/|\*+|\[[^\]]+\]|./gsu;

/**
 * Argo CD lets `*` cross folders, except in value files. With RE2, no pattern can stall the backend.
 *
 * @public
 */
export function compileGlob(
  pattern: string,
  { withinFolder = false } = {},
): { test(text: string): boolean } {
  if (pattern.length > LONGEST)
    throw new SourceError(`A glob is longer than ${LONGEST} characters`);
  let depth = 0;
  const source = pattern.replace(TOKEN, token => {
    if (token === '**/') return withinFolder ? '(?:.*/)?' : '.*/';
    if (token.startsWith('*')) return withinFolder ? '[^/]*' : '.*';
    if (token === '?') return withinFolder ? '[^/]' : '.';
    if (token.startsWith('[')) return token.replace(/^\[!/, '[^');
    if (token === '{') {
      depth++;
      return '(?:';
    }
    if (token === ',' && depth) return '|';
    if (token === '}' && depth) {
      depth--;
      return ')';
    }
    return RE2JS.quote(token.replace(/^\\(?=.)/s, ''));
  });
  try {
    const expression = RE2JS.compile(source, RE2JS.DOTALL);
    return { test: text => expression.matches(text) };
  } catch {
    throw new SourceError(`${JSON.stringify(pattern)} is not a valid glob`);
  }
}
