import { getHeapStatistics } from 'node:v8';
import { LimitError, MemoryError } from '../model/errors';

const MEBIBYTE = 2 ** 20;

/** Each is far above real use: the API server itself takes no object over 3 MiB. */
export const LIMITS = {
  fileBytes: 32 * MEBIBYTE,
  sourceBytes: 128 * MEBIBYTE,
  files: 20_000,
  nesting: 200,
  /** Values in one document, with every alias expanded. */
  values: 1_000_000,
  /** See `countMarks`: in one document, and in all of a source. */
  documentMarks: 500_000,
  sourceMarks: 2_000_000,
  documents: 50_000,
  objects: 50_000,
  /** Keys count too, since each new one costs a hundred bytes. The worst shapes then keep 250 MB. */
  sourceValues: 2_500_000,
};

/** Of a file that holds one map, such as a chart's values, and of all the values of a render. */
export const MAP_LIMITS = {
  sourceMarks: 300_000,
  sourceValues: 300_000,
  sourceBytes: 8 * MEBIBYTE,
};

/** Sources that are each within the limits add up. A quarter of the heap stays free, beside V8's young objects. */
export function requireMemory(bytes: number, file: string): void {
  const { heap_size_limit: limit, used_heap_size: used } = getHeapStatistics();
  if (used + bytes > 0.75 * limit - 128 * MEBIBYTE)
    throw new MemoryError(
      `${file}: too large for the memory that is left. Raise Node's --max-old-space-size, or make the source smaller.`,
    );
}

export function formatMebibytes(bytes: number): string {
  return `${bytes / MEBIBYTE} MiB`;
}

const MARKS = new Set([...'\n,[{'].map(mark => mark.charCodeAt(0)));

/** Line breaks, commas and opening brackets. A parser's memory grows with them, and they can be counted without one. */
export function countMarks(text: string | Uint8Array): number {
  const bytes = typeof text === 'string' ? Buffer.from(text) : text;
  let count = 0;
  for (const mark of MARKS)
    for (
      let at = bytes.indexOf(mark);
      at >= 0;
      at = bytes.indexOf(mark, at + 1)
    )
      count++;
  return count;
}

const YAML_MARK = /\r(?!\n)|[-?:][ \t]+(?=[-?][ \t])/g;

/** YAML also ends a line with a carriage return alone, and nests without brackets, as in `- - a`. */
export function countYamlMarks(text: string): number {
  let count = countMarks(text);
  while (YAML_MARK.test(text)) count++;
  return count;
}

export function requireFewMarks(count: number, limit: number, place: string) {
  if (count > limit)
    throw new LimitError(
      `${place}: exceeds the limit of ${limit} lines, commas and brackets`,
    );
}
