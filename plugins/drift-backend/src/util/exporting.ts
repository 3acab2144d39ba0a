import type { Page } from 'backstage-plugin-drift-common';
import { stringify } from 'csv-stringify';
import type { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';

const ITEMS_PER_READ = 500;
// A spreadsheet drops what a cell holds beyond 32,767 characters.
const LONGEST_CELL = 32_000;
// An empty cell would say that the field was absent.
export const WITHHELD = '(withheld)';

/** Starts that a spreadsheet would run as a formula, or read as a number, a date or a truth value. */
const NOT_TEXT =
  /^(\s*[=+\-@＝＋－＠']|[\t\r\n]|\s*[\d.,/:%$ eE+-]*\d[\d.,/:%$ eE+-]*$|(true|false)$)/i;

function asText(value: unknown): string {
  if (value === undefined || value === null) return '';
  const text = typeof value === 'string' ? value : JSON.stringify(value);
  const cut =
    text.length > LONGEST_CELL
      ? `${text.slice(0, LONGEST_CELL)} (cut; the JSON export has all of it)`
      : text;
  return NOT_TEXT.test(cut) ? `'${cut}` : cut;
}

/** How items become the rows of a spreadsheet. Its first column is their id. */
export interface Table<Item> {
  headings: string[];
  rowsOf(item: Item): unknown[][];
}

export async function* readPages<Item>(
  read: (page: { cursor?: string; limit: number }) => Promise<Page<Item>>,
): AsyncIterable<Item> {
  let cursor: string | undefined;
  do {
    const page: Page<Item> = await read({ cursor, limit: ITEMS_PER_READ });
    yield* page.items;
    cursor = page.nextCursor;
  } while (cursor);
}

async function* toRows<Item extends { id: string }>(
  items: AsyncIterable<Item>,
  table: Table<Item>,
) {
  yield ['id', ...table.headings];
  for await (const item of items)
    for (const cells of table.rowsOf(item))
      yield [item.id, ...cells.map(asText)];
}

async function* toJson(items: AsyncIterable<unknown>) {
  let separator = '';
  yield '{"items":[';
  for await (const item of items) {
    yield `${separator}\n${JSON.stringify(item)}`;
    separator = ',';
  }
  yield '\n]}\n';
}

/** A failure destroys `output`, so that half an export never passes for a whole one. */
export function writeExport<Item extends { id: string }>(
  items: AsyncIterable<Item>,
  { format, table }: { format: 'csv' | 'json'; table: Table<Item> },
  output: Writable,
): Promise<void> {
  if (format === 'json') return pipeline(toJson(items), output);
  // Quotes keep a semicolon inside its cell where that is the list separator.
  const csv = stringify({
    bom: true,
    quoted: true,
    record_delimiter: 'windows',
  });
  return pipeline(toRows(items, table), csv, output);
}
