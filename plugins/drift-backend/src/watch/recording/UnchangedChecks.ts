import type { Database, Fence } from '../../database/Database';
import { type ConfirmedCheck, confirmChecks } from '../../database/targets';

const GATHER_MS = 100;

/** Stores "checked, and nothing is new" for many targets in one transaction. */
export class UnchangedChecks {
  private readonly open = new Map<
    Fence,
    { checks: ConfirmedCheck[]; stored: Promise<void> }
  >();

  constructor(private readonly database: Database) {}

  add(check: ConfirmedCheck, fence: Fence): Promise<void> {
    let batch = this.open.get(fence);
    if (!batch) {
      const checks: ConfirmedCheck[] = [];
      const stored = new Promise(gathered =>
        setTimeout(gathered, GATHER_MS),
      ).then(() => {
        this.open.delete(fence);
        // A change of any one entity moves the fleet's version.
        return this.database.change(
          checks[0].entityRef,
          ({ tx }) => confirmChecks(tx, checks),
          fence,
        );
      });
      this.open.set(fence, (batch = { checks, stored }));
    }
    batch.checks.push(check);
    return batch.stored;
  }
}
