import type { JournalEntry } from 'backstage-plugin-drift-common';
import { formatResource } from 'backstage-plugin-drift-engine';
import { stringify } from 'csv-stringify';
import type { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';

// A spreadsheet drops what a cell holds beyond 32,767 characters.
const LONGEST_CELL = 32_000;
// An empty cell would say that the field was absent.
const WITHHELD = '(withheld)';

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

type Finding = JournalEntry['findings'][number] | undefined;

const COLUMNS: Record<
  string,
  (entry: JournalEntry, finding: Finding) => unknown
> = {
  at: entry => entry.at,
  type: entry => entry.type,
  entity: entry => entry.entityRef,
  team: entry => entry.owner,
  actor: entry => entry.actor,
  clusterUser: ({ changedBy }) => changedBy?.username,
  impersonated: ({ changedBy }) => changedBy?.impersonatedUser,
  uncertain: ({ changedBy }) => changedBy?.uncertain?.reason,
  target: (entry, finding) => finding?.target ?? entry.target,
  cluster: entry => entry.cluster,
  object: ({ write }, finding) => {
    const resource = finding?.resource ?? write?.resource;
    return resource && formatResource(resource);
  },
  field: (_, finding) => finding?.field,
  difference: (_, finding) => finding?.type,
  cause: (_, finding) => finding?.cause,
  manager: (_, finding) => finding?.manager,
  desired: (_, finding) =>
    finding?.valuesWithheld ? WITHHELD : finding?.desired,
  live: (_, finding) => (finding?.valuesWithheld ? WITHHELD : finding?.live),
  resolution: entry => entry.resolution,
  exception: entry => entry.exceptionId,
  exceptionKind: entry =>
    entry.breakGlass ? 'pause (break-glass)' : entry.exceptionKind,
  handOver: entry => entry.handOver,
  reason: entry => entry.reason,
  ticket: entry => entry.ticketUrl,
  pullRequest: entry => entry.pullRequestUrl,
  expiresAt: entry => entry.expiresAt,
  comment: entry => entry.comment,
  redacted: entry => (entry.redacted ? 'yes' : undefined),
  client: ({ changedBy }) => changedBy?.client,
  commit: (_, finding) => finding?.commit?.id,
  lost: ({ lost }) => lost?.live,
};

/** One row for each finding of an entry. */
async function* toRows(entries: AsyncIterable<JournalEntry>) {
  yield ['id', ...Object.keys(COLUMNS)];
  for await (const entry of entries) {
    for (const finding of entry.findings.length ? entry.findings : [undefined])
      yield [
        entry.id,
        ...Object.values(COLUMNS).map(cell => asText(cell(entry, finding))),
      ];
  }
}

async function* toJson(entries: AsyncIterable<JournalEntry>) {
  let separator = '';
  yield '{"items":[';
  for await (const entry of entries) {
    yield `${separator}\n${JSON.stringify(entry)}`;
    separator = ',';
  }
  yield '\n]}\n';
}

/** A failure destroys `output`, so that half an export never passes for a whole one. */
export function writeExport(
  entries: AsyncIterable<JournalEntry>,
  format: 'csv' | 'json',
  output: Writable,
): Promise<void> {
  if (format === 'json') return pipeline(toJson(entries), output);
  // Quotes keep a semicolon inside its cell where that is the list separator.
  const csv = stringify({
    bom: true,
    quoted: true,
    record_delimiter: 'windows',
  });
  return pipeline(toRows(entries), csv, output);
}
