import { type Schema, YAMLException } from 'js-yaml';
import { SourceError } from '../model/errors';
import { type Json, parseJson } from '../model/json';
import { spendOn, tooDeep, tooLarge } from './expandedSize';
import { TOO_MANY_MERGES, kubectlSchema } from './kubectlYaml';
import { loadLeniently } from './lenientYaml';
import { LIMITS, countYamlMarks, requireFewMarks } from './limits';
import { SourceBudget } from './SourceBudget';

const SEPARATOR = /(?<=^|\n)---[^\S\n]*(#[^\n]*)?(\n|$)/g;
/** For the costliest shapes: what JSON or YAML keeps, and what YAML's parser needs meanwhile. */
const BYTES_PER_MARK = { kept: 150, parsing: 900 };
const ALIAS_OR_TAG = /(^|[\s[{,:])[*&!%]/;

/** The text is not YAML, as opposed to being beyond a limit. */
export class YamlSyntaxError extends SourceError {}

export interface Document {
  value: Json;
  line: number;
}

/** The documents of a YAML or JSON file, without the empty ones. */
export function parseDocuments(
  text: string,
  file: string,
  createSchema: () => Schema = kubectlSchema,
): Document[] {
  return [...documentsIn(text, file, new SourceBudget(), createSchema)];
}

/** The same, parsed one at a time. */
export function* documentsIn(
  text: string,
  file: string,
  budget: SourceBudget,
  createSchema: () => Schema = kubectlSchema,
): Generator<Document> {
  const marks = countYamlMarks(text);
  budget.spend('sourceMarks', marks, file);
  budget.reserve(marks, BYTES_PER_MARK.kept, file);
  const admit = (parsed: Document[]) => {
    budget.spend('documents', Math.max(1, parsed.length), file);
    for (const { value, line } of parsed)
      spendOn(budget, value, file, `${file}:${line}`);
    return parsed.filter(({ value }) => value !== null && value !== undefined);
  };
  const json = parseAsJson(text);
  if (json) yield* admit(json);
  else
    for (const part of splitDocuments(text))
      yield* admit(parseYaml(part, file, budget, createSchema));
}

function parseAsJson(text: string): Document[] | undefined {
  if (!/^\s*[{[]/.test(text)) return undefined;
  try {
    // `jq` prints one object after the other.
    let line = 1;
    return text.split(/(?=\{)(?<=\}\s*\n)/).map(part => {
      const document = { value: parseJson(part), line };
      line += part.split('\n').length - 1;
      return document;
    });
  } catch {
    // It may be YAML in flow style; if not, that parser names the line.
    return undefined;
  }
}

interface Part {
  text: string;
  firstLine: number;
}

/** Splits at `---` lines before parsing, as kubectl does. One that follows a directive belongs to its document. */
function* splitDocuments(text: string): Generator<Part> {
  let start = 0;
  let firstLine = 1;
  for (const { index, 0: separator } of text.matchAll(SEPARATOR)) {
    const part = text.slice(start, index);
    if (part.startsWith('%', part.lastIndexOf('\n', part.length - 2) + 1))
      continue;
    yield { text: part, firstLine };
    firstLine += countLines(part) + 1;
    start = index + separator.length;
  }
  yield { text: text.slice(start), firstLine };
}

function countLines(text: string): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1))
    count++;
  return count;
}

function parseYaml(
  { text: document, firstLine }: Part,
  file: string,
  budget: SourceBudget,
  createSchema: () => Schema,
): Document[] {
  const marks = countYamlMarks(document);
  requireFewMarks(marks, LIMITS.documentMarks, `${file}:${firstLine}`);
  budget.reserve(marks, BYTES_PER_MARK.parsing, file);
  const lines = document.split(/(?<=\n)/);
  const line = firstLine + lines.findIndex(text => !/^\s*(#|$)/.test(text));
  try {
    // `json` lets the last of a repeated key win, as in kubectl.
    const options = () => ({
      schema: createSchema(),
      json: true,
      // `spendOn` holds the limit, and can say so in its own words.
      maxDepth: Infinity,
    });
    return loadLeniently(lines, options).map(value => ({
      value: value as Json,
      line,
    }));
  } catch (error) {
    // The stack has overflowed.
    if (error instanceof RangeError) throw tooDeep(`${file}:${line}`);
    if (!(error instanceof YAMLException)) throw error;
    // `{{ x }}` reads as a map with a map for a key, a fault that the parser cannot place.
    const offset = error.mark?.position
      ? error.mark.line
      : Math.max(
          0,
          lines.findIndex(text => /(^|:|-)\s*\{\{/.test(text)),
        );
    const place = `${file}:${firstLine + offset}`;
    if (error.reason === TOO_MANY_MERGES) throw tooLarge(place);
    throw new YamlSyntaxError(
      `${place}: ${describeFault(error.reason, lines, offset)}`,
    );
  }
}

function describeFault(
  reason: string,
  lines: string[],
  offset: number,
): string {
  const line = lines[offset] ?? '';
  // The parser may stumble only on the line after the cause.
  const nearby = (lines[offset - 1] ?? '') + line;
  if (/^ *\t/.test(line))
    return 'YAML cannot be indented with tabs; use spaces';
  if (/^```/m.test(nearby))
    return 'invalid YAML; remove the Markdown code fence';
  if (/^ *\u00a0|[:-]\u00a0/m.test(nearby))
    return 'invalid YAML; replace the no-break space here or on the line before';
  if (/^\s*\/[/*]/.test(lines[0]) || /^\s*\/[/*]/m.test(nearby))
    return 'invalid YAML or JSON; neither has // comments';
  if (line.includes('{{'))
    return 'invalid YAML; render a template first, or quote a value that starts with {';
  // An unquoted password that starts with `*` or `!` reads as an alias or a tag, which the parser would quote.
  if (ALIAS_OR_TAG.test(line))
    return 'invalid YAML; check its aliases and tags, and quote a value that starts with *, &, ! or %';
  return lines.some(text => ALIAS_OR_TAG.test(text))
    ? 'invalid YAML; check the indentation, quotes and brackets'
    : `invalid YAML: ${reason}`;
}
