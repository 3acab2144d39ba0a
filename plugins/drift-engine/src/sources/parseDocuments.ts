import { type Schema, YAMLException, loadAll } from 'js-yaml';
import { SourceError } from '../model/errors';
import { type Json, parseJson } from '../model/json';
import { KUBECTL_SCHEMA } from './kubectlYaml';
import { LIMITS } from './limits';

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
  schema: Schema = KUBECTL_SCHEMA,
): Document[] {
  const documents =
    parseAsJson(text) ??
    splitDocuments(text).flatMap(part => parseYaml(part, file, schema));
  for (const { value, line } of documents)
    checkExpandedSize(value, `${file}:${line}`);
  return documents.filter(({ value }) => value !== null && value !== undefined);
}

function parseAsJson(text: string): Document[] | undefined {
  if (!/^\s*[{[]/.test(text)) return undefined;
  try {
    // `jq` prints one object after the other.
    let line = 1;
    return text.split(/(?<=\}\s*\n)(?=\{)/).map(part => {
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
  lines: string[];
  firstLine: number;
}

/** Splits at `---` lines before parsing, as kubectl does. */
function splitDocuments(text: string): Part[] {
  const parts: Part[] = [{ lines: [], firstLine: 1 }];
  text.split(/(?<=\n)/).forEach((line, index) => {
    const { lines } = parts.at(-1)!;
    if (!/^---\s*(#.*\s*)?$/.test(line)) lines.push(line);
    else if (lines.at(-1)?.startsWith('%')) lines.push(line);
    else parts.push({ lines: [], firstLine: index + 2 });
  });
  return parts;
}

function parseYaml(
  { lines, firstLine }: Part,
  file: string,
  schema: Schema,
): Document[] {
  const line = firstLine + lines.findIndex(text => !/^\s*(#|$)/.test(text));
  try {
    // `json` lets the last of a repeated key win, as in kubectl.
    const options = {
      schema,
      json: true,
      maxDepth: LIMITS.nesting,
      maxTotalMergeKeys: LIMITS.values,
    };
    return loadAll(lines.join(''), options).map(value => ({
      value: value as Json,
      line,
    }));
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    const offset = error.mark?.line ?? 0;
    const Fault = /maxDepth|maxTotalMergeKeys/.test(error.reason)
      ? SourceError
      : YamlSyntaxError;
    throw new Fault(
      `${file}:${firstLine + offset}: ${describeFault(error.reason, lines[offset] ?? '')}`,
    );
  }
}

function describeFault(reason: string, line: string): string {
  if (/^ *\t/.test(line))
    return 'YAML cannot be indented with tabs; use spaces';
  if (/maxDepth/.test(reason))
    return `nested deeper than the limit of ${LIMITS.nesting} levels`;
  // An unquoted password that starts with `*` or `!` reads as an alias or a tag, which the parser quotes.
  if (/alias|anchor/.test(reason))
    return 'invalid YAML: a bad alias or anchor; quote a value that starts with * or &';
  if (/\btag\b|directive/.test(reason))
    return 'invalid YAML: a bad tag or directive; quote a value that starts with ! or %';
  return `invalid YAML: ${reason}`;
}

/** Aliases share their value, so a small file can stand for an enormous one. */
function checkExpandedSize(root: Json, place: string): void {
  let values = 0;
  let characters = 0;
  const visit = (value: Json | undefined, depth: number) => {
    if (typeof value === 'string') characters += value.length;
    if (++values > LIMITS.values || characters > LIMITS.sourceBytes) {
      throw new SourceError(
        `${place}: with its aliases expanded, the document exceeds the limit of ${LIMITS.values} values`,
      );
    }
    if (depth > LIMITS.nesting)
      throw new SourceError(
        `${place}: nested deeper than the limit of ${LIMITS.nesting} levels`,
      );
    if (typeof value === 'object' && value)
      for (const child of Object.values(value)) visit(child, depth + 1);
  };
  visit(root, 0);
}
