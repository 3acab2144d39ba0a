import { LimitError } from '../../model/errors';
import { formatMebibytes } from '../../sources/limits';
import { readStaged } from '../readStaged';

const MOST_BYTES = 16 * 2 ** 20;

/** The text of each file of a staged chart that has a `{{`, with its path. */
export async function readFilesWithActions(
  chart: string,
): Promise<Array<[string, string]>> {
  const files: Array<[string, string]> = [];
  let size = 0;
  for await (const [path, bytes] of readStaged(chart)) {
    if (!bytes.includes('{{')) continue;
    size += bytes.length;
    if (size > MOST_BYTES)
      throw new LimitError(
        `The chart's templates exceed the limit of ${formatMebibytes(MOST_BYTES)}`,
      );
    files.push([path, String(bytes)]);
  }
  return files;
}

// Strings and names. An open string runs to the end, so that no text makes the scan quadratic.
export const TOKEN = /"(?:[^"\\]|\\.)*"?|`[^`]*`?|[\w$.]+/gs;

/** Passes the inside of each `{{ }}` but comments through `change`. */
export function mapActions(
  text: string,
  change: (action: string) => string,
): string {
  const parts: string[] = [];
  let position = 0;
  for (;;) {
    const start = text.indexOf('{{', position) + '{{'.length;
    const isComment = /^(- )?\/\*/.test(text.slice(start, start + 4));
    const from = isComment ? text.indexOf('*/', start) : start;
    const end = start < '{{'.length || from < 0 ? -1 : text.indexOf('}}', from);
    if (end < 0) return parts.join('') + text.slice(position);
    parts.push(
      text.slice(position, start),
      isComment ? text.slice(start, end) : change(text.slice(start, end)),
    );
    position = end;
  }
}

const TEMPLATE = /^(\/charts\/[^/]+)*\/(templates\/|values\.yaml$)/;

/** The files of a staged chart that can hold actions, by their path in it. Others than templates run through `tpl`. */
export const templatesAmong = (files: Array<[string, string]>) =>
  new Map(
    files.filter(
      ([path, text]) =>
        TEMPLATE.test(path) ||
        (!text.includes('\0') && asOfAnotherRelease(text) !== text),
    ),
  );

/** Makes a template render as it would at another time and revision, which shows what depends on them. */
export function asOfAnotherRelease(text: string): string {
  return mapActions(text, action =>
    action.replace(TOKEN, (token: string, offset: number) => {
      if (token === 'now') return '(dateModify `9999h11m11s` now)';
      return token.endsWith('.Release.Revision') && action[offset - 1] !== ')'
        ? '987654'
        : token;
    }),
  );
}
