function toRegExp(pattern: string, end: string): RegExp {
  const literals = pattern
    .split('*')
    .map(part => part.replace(/[\\^$.+?()[\]{}|]/g, '\\$&'));
  return new RegExp(`^${literals.join('.*')}${end}`, 's');
}

/**
 * Whether the whole text fits a pattern in which `*` stands for any characters.
 *
 * @public
 */
export function matchesWildcard(pattern: string, text: string): boolean {
  return toRegExp(pattern, '$').test(text);
}

/** Whether a printed path is the one that the pattern names, or lies below it. */
export function isAtOrBelow(pattern: string, field: string): boolean {
  return toRegExp(pattern, '($|[.[])').test(field);
}
