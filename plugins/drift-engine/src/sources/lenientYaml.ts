import { type LoadOptions, YAMLException, loadAll } from 'js-yaml';
import { LIMITS } from './limits';

// Deeper than any real parent, and of no meaning inside brackets or quotes.
const AMPLE_INDENT = ' '.repeat(256);

/** The line as YAML 1.2 wants it, if the fault is one that kubectl overlooks. */
function repair(
  line: string,
  { reason, mark }: YAMLException,
): string | undefined {
  // Most often the `]` of a long list, set under the start of its key.
  if (reason === 'deficient indentation')
    return line.startsWith(AMPLE_INDENT) ? undefined : AMPLE_INDENT + line;
  const column = mark?.column ?? 0;
  return /^["'\]}]#/.test(line.slice(column - 1))
    ? `${line.slice(0, column)} ${line.slice(column)}`
    : undefined;
}

/** Parses lines of YAML, and lets pass the slips of layout that kubectl does. */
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
      const line = repair(repaired[error.mark.line] ?? '', error);
      // Each repair costs another parse.
      parsedLength += text.length;
      if (!line || parsedLength > LIMITS.sourceBytes) throw error;
      repaired[error.mark.line] = line;
    }
  }
}
