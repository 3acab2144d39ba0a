const NAME = String.raw`[A-Za-z_*][\w*-]*`;
const QUOTED = String.raw`"(?:[^"\\]|\\.)*"`;
const PAIR = String.raw`[\w*-]+=(?:${QUOTED}|[\w./:@*-]+)`;
const BRACKET = String.raw`\[(?:${QUOTED}|\d+|\*|${PAIR}(?:,${PAIR})*)\]`;
const PATTERN = new RegExp(String.raw`^${NAME}(?:\.${NAME}|${BRACKET})*$`);
const NEEDLESSLY_QUOTED = /\["([A-Za-z_][\w-]*)"\]/g;

/**
 * A rule's path as findings print it. Undefined for one that no finding can have, such as a JSON
 * pointer: a mask that silently matched nothing would show what it was meant to hide.
 */
export function normalizePathPattern(pattern: string): string | undefined {
  const normalized = pattern
    .replace(/\['([^'"]*)'\]/g, '["$1"]')
    .replace(/="([\w./:@-]+)"/g, '=$1')
    .replace(NEEDLESSLY_QUOTED, '.$1');
  return PATTERN.test(normalized) ? normalized : undefined;
}
