import limitConcurrency from 'p-limit';

const SLOTS = 8;
const PER_REPOSITORY = 4;

/** Limits how much runs at once, and lets no repository have every slot, since it may hang. */
export class SharedSlots {
  private readonly all = limitConcurrency(SLOTS);
  private readonly shares = new Map<string, limitConcurrency.Limit>();

  run<T>(repository: string, work: () => Promise<T>): Promise<T> {
    const share =
      this.shares.get(repository) ?? limitConcurrency(PER_REPOSITORY);
    this.shares.set(repository, share);
    return share(() => this.all(work));
  }
}
