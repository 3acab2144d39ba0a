import limitConcurrency from 'p-limit';
import { memoize } from './memoize';

const SLOTS = 8;
const PER_REPOSITORY = 4;

/** Limits how much runs at once, and lets no repository have every slot, since it may hang. */
export class SharedSlots {
  private readonly all = limitConcurrency(SLOTS);
  private readonly shareOf = memoize(() => limitConcurrency(PER_REPOSITORY));

  run<T>(repository: string, work: () => Promise<T>): Promise<T> {
    return this.shareOf(repository)(() => this.all(work));
  }
}
