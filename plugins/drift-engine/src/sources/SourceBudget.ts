import { LimitError } from '../model/errors';
import { LIMITS } from './limits';

const UNITS = {
  sourceMarks: 'lines, commas and brackets',
  documents: 'documents',
  objects: 'objects',
  sourceValues: 'keys and values, with aliases expanded',
  sourceBytes: 'characters, with aliases expanded',
};

type Limit = keyof typeof UNITS;

/** What the files of one source have cost together, since many that are each within limits add up. */
export class SourceBudget {
  private readonly spent = new Map<Limit, number>();

  spend(limit: Limit, amount: number, file: string): void {
    const total = (this.spent.get(limit) ?? 0) + amount;
    this.spent.set(limit, total);
    if (total > LIMITS[limit])
      throw new LimitError(
        `${file}: exceeds the limit of ${LIMITS[limit]} ${UNITS[limit]} in one source`,
      );
  }
}
