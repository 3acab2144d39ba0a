import { type LoadOptions, YAMLException, loadAll, parseEvents } from 'js-yaml';
import { LIMITS } from './limits';

// Deeper than any real parent, and of no meaning inside brackets or quotes.
const AMPLE_INDENT = ' '.repeat(256);

/** For lines that the parser has passed: only an open bracket or quote keeps them from standing alone. */
function endsInBracketsOrQuotes(lines: string[]): boolean {
  try {
    parseEvents(lines.join(''), { maxDepth: LIMITS.nesting });
    return false;
  } catch {
    return true;
  }
}

/** The line as YAML 1.2 wants it, if it has a slip that kubectl overlooks. */
function repair(
  lines: string[],
  at: { line: number; column: number },
): string | undefined {
  const line = lines[at.line] ?? '';
  if (/^["'\]}]#/.test(line.slice(at.column - 1)))
    return `${line.slice(0, at.column)} ${line.slice(at.column)}`;
  return line &&
    !line.startsWith(AMPLE_INDENT) &&
    endsInBracketsOrQuotes(lines.slice(0, at.line))
    ? AMPLE_INDENT + line
    : undefined;
}

/**
 * Parses lines of YAML, and lets pass two slips that kubectl does and that published charts have: too
 * little indentation inside brackets or quotes, and a comment with no space before it.
 */
export function loadLeniently(
  lines: string[],
  options: () => LoadOptions,
): unknown[] {
  const repaired = [...lines];
  let parsedLength = 0;
  for (;;) {
    const text = repaired.join('');
    try {
      return loadAll(text, options());
    } catch (error) {
      if (!(error instanceof YAMLException) || !error.mark) throw error;
      const line = repair(repaired, error.mark);
      // Each repair costs two more parses.
      parsedLength += 2 * text.length;
      if (!line || parsedLength > LIMITS.sourceBytes) throw error;
      repaired[error.mark.line] = line;
    }
  }
}
