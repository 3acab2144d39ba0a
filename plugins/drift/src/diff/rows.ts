/** One line of the side-by-side view. A side is absent where it has no line. */
export interface DiffRow {
  changed: boolean;
  desired?: string;
  live?: string;
}

export interface Diff {
  rows: DiffRow[];
  /** False if the values were too large to match their lines up. */
  aligned: boolean;
}

export function unchangedRows(lines: string[]): DiffRow[] {
  return lines.map(line => ({ changed: false, desired: line, live: line }));
}

export function changedRows(desired: string[], live: string[]): DiffRow[] {
  return Array.from(
    { length: Math.max(desired.length, live.length) },
    (_, index) => ({
      changed: true,
      desired: desired[index],
      live: live[index],
    }),
  );
}

/** Lines keep their ends, so that a difference in those is not lost. */
export function splitLines(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

export function isMultiline(value: unknown): value is string {
  return typeof value === 'string' && value.trimEnd().includes('\n');
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
