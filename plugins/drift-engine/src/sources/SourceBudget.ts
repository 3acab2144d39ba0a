import { LimitError } from '../model/errors';
import { LIMITS, requireMemory } from './limits';

const UNITS = {
  sourceMarks: 'lines, commas and brackets',
  documents: 'documents',
  objects: 'objects',
  sourceValues: 'keys and values, with aliases expanded',
  sourceBytes: 'characters, with aliases expanded',
};

const SMALL_SOURCE_MARKS = 20_000;

type Limit = keyof typeof UNITS;

/** What the files of one source have cost together, since many that are each within limits add up. */
export class SourceBudget {
  private readonly spent = new Map<Limit, number>();

  constructor(private readonly lower: Partial<Record<Limit, number>> = {}) {}

  /** Before a text with so many marks is parsed. A small source is read whatever the others have taken. */
  reserve(marks: number, bytesPerMark: number, file: string): void {
    if ((this.spent.get('sourceMarks') ?? 0) > SMALL_SOURCE_MARKS)
      requireMemory(marks * bytesPerMark, file);
  }

  spend(limit: Limit, amount: number, file: string): void {
    const total = (this.spent.get(limit) ?? 0) + amount;
    this.spent.set(limit, total);
    const most = this.lower[limit] ?? LIMITS[limit];
    if (total > most)
      throw new LimitError(
        `${file}: exceeds the limit of ${most} ${UNITS[limit]} in one source`,
      );
  }
}
