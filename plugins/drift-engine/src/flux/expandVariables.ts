import { SourceError } from '../model/errors';

export interface Variables {
  get(name: string): string | undefined;
  /** Told of each use, with the text that took its place. */
  onExpanded?(name: string, result: string): void;
  /** Told of a variable that has neither a value nor a default. */
  onUnset?(name: string): void;
}

const DEEPEST_NESTING = 20;
const MOST_CHARACTERS = 2 ** 24;
// Flux matches these as globs in some forms and literally in others.
const LITERAL = String.raw`(?:[^/*?[\\]|\\/)`;
const REPLACEMENT = new RegExp(`^/([/#%]?)(${LITERAL}+)/(.*)$`, 's');

/** Expands `${...}` as Flux does: `$name` stays, and `$$` gives one `$`. */
export function expandVariables(
  text: string,
  variables: Variables,
  depth = 0,
): string {
  const marks = /\$[${]/g;
  let output = '';
  let position = 0;
  for (let mark = marks.exec(text); mark; mark = marks.exec(text)) {
    output += text.slice(position, mark.index);
    if (mark[0] === '$$') {
      output += '$';
    } else {
      const end = closingBrace(text, marks.lastIndex);
      output += evaluate(text.slice(marks.lastIndex, end), variables, depth);
      marks.lastIndex = end + 1;
    }
    position = marks.lastIndex;
    checkLength(output.length);
  }
  return output + text.slice(position);
}

function checkLength(length: number): void {
  if (length > MOST_CHARACTERS)
    throw new SourceError('postBuild: the substituted text is too large');
}

function closingBrace(text: string, start: number): number {
  let open = 1;
  for (let index = start; index < text.length; index++) {
    if (text.startsWith('${', index)) open++;
    if (text[index] === '}' && --open === 0) return index;
  }
  throw new SourceError('postBuild: a "${" is never closed');
}

function evaluate(
  expression: string,
  variables: Variables,
  depth: number,
): string {
  const [, name, operation] = /^(\w+)(.*)$/s.exec(expression) ?? [];
  const refusal = () =>
    new SourceError(
      `postBuild: the substitution \${${expression.slice(0, 60)}} is not supported`,
    );
  if (!name || depth > DEEPEST_NESTING) throw refusal();
  const expand = (text: string) => expandVariables(text, variables, depth + 1);
  const value = variables.get(name);
  const [, fallback] = /^(?::=|:-|=)(.*)$/s.exec(operation) ?? [];
  if (fallback !== undefined && !value) return expand(fallback);
  if (value === undefined) variables.onUnset?.(name);
  const result =
    fallback === undefined ? transform(value ?? '', operation, expand) : value;
  if (result === undefined) throw refusal();
  variables.onExpanded?.(name, result);
  return result;
}

function transform(
  value: string,
  operation: string,
  expand: (text: string) => string,
): string | undefined {
  if (!operation) return value;
  if (operation === '^^') return value.toUpperCase();
  if (operation === ',,') return value.toLowerCase();

  const [, start, length] = /^:(\d+)(?::(\d+))?$/.exec(operation) ?? [];
  if (start) {
    const end = length ? Number(start) + Number(length) : undefined;
    return Buffer.from(value).subarray(Number(start), end).toString();
  }

  const [, mode, ...parts] = REPLACEMENT.exec(operation) ?? [];
  if (mode === undefined) return undefined;
  const [from, to] = parts.map(part => expand(part.replaceAll('\\/', '/')));
  if (mode === '#')
    return value.startsWith(from) ? to + value.slice(from.length) : value;
  if (mode === '%')
    return value.endsWith(from)
      ? value.slice(0, value.length - from.length) + to
      : value;
  if (mode === '') return value.replace(from, () => to);
  const pieces = value.split(from);
  checkLength(pieces.length * to.length);
  return pieces.join(to);
}
