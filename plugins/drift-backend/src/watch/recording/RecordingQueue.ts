import type { Knex } from 'knex';
import limitConcurrency from 'p-limit';
import { readViewedEntities } from '../../database/viewers';
import { endsWithin } from '../../util/pacing';
import { shareReads } from '../../util/shareReads';

const AT_A_TIME = { viewed: 4, others: 2 };
/** One that takes longer goes on beside the queue, so that a flood of findings holds up no other target. */
const PATIENCE_MS = 500;

/**
 * Keeps a burst of changes from taking all of the database's connections, and lets the entities
 * whose page is open pass it.
 */
export class RecordingQueue {
  private readonly viewed = limitConcurrency(AT_A_TIME.viewed);
  private readonly others = limitConcurrency(AT_A_TIME.others);
  private readonly isViewed = shareReads(async entityRefs => {
    const viewed = await readViewedEntities(
      this.knex,
      entityRefs,
      new Date().toISOString(),
    );
    return entityRefs.map(ref => viewed.includes(ref));
  });

  constructor(private readonly knex: Knex) {}

  async run<T>(entityRef: string, record: () => Promise<T>): Promise<T> {
    const { viewed, others } = this;
    const isFull = others.activeCount + others.pendingCount >= AT_A_TIME.others;
    const queue = isFull && (await this.isViewed(entityRef)) ? viewed : others;
    return new Promise((resolve, reject) => {
      void queue(() => endsWithin(record().then(resolve, reject), PATIENCE_MS));
    });
  }
}
