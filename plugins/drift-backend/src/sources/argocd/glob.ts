import { SourceError } from 'backstage-plugin-drift-engine';

const TOKEN = /\\.|\*\*\/|\*+|\[[^\]]+\]|./gs;

/** Argo CD lets `*` cross folders, except in value files. */
export function compileGlob(
  pattern: string,
  { withinFolder = false } = {},
): RegExp {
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
    return token.slice(-1).replace(/[\\^$.*+?()[\]{}|]/, '\\$&');
  });
  try {
    return new RegExp(`^${source}$`, 's');
  } catch {
    throw new SourceError(`${JSON.stringify(pattern)} is not a valid glob`);
  }
}
