import type { LoggerService } from '@backstage/backend-plugin-api';
import {
  type HealthScript,
  messageOf,
  readChecksFolder,
} from 'backstage-plugin-drift-engine';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import type { Settings } from '../model/settings';
import type { Repositories } from './git/Repositories';

/** A slow Git host must not hold up the scan. */
const LONGEST_WAIT_MS = 5000;

/** The Lua checks that the admin names in `drift.health.checks`. */
export class HealthChecksFolder {
  /** The last that could be read, or why there have been none. */
  scripts: HealthScript[] | Error;
  private commit?: string;
  private reading?: Promise<void>;

  constructor(
    private readonly place: Settings['healthChecks'],
    private readonly repositories: Repositories,
    private readonly logger: LoggerService,
  ) {
    this.scripts = place ? new Error('Waiting for drift.health.checks') : [];
  }

  async refresh(): Promise<void> {
    if (!this.place) return;
    this.reading ??= this.read(this.place)
      .catch(error => {
        const message = `Cannot read drift.health.checks: ${messageOf(error)}`;
        this.logger.warn(message);
        if (this.scripts instanceof Error) this.scripts = new Error(message);
      })
      .finally(() => (this.reading = undefined));
    await Promise.race([
      this.reading,
      setTimeout(LONGEST_WAIT_MS, null, { ref: false }),
    ]);
  }

  private async read({
    repository,
    ref,
    path,
  }: NonNullable<Settings['healthChecks']>): Promise<void> {
    if (!repository) {
      this.scripts = await readChecksFolder(path);
      return;
    }
    const remote = this.repositories.get(repository);
    remote.refresh();
    const commit = await remote.resolve(ref);
    if (commit === this.commit) return;
    this.scripts = await remote.withCheckout(commit, tree =>
      readChecksFolder(join(tree, path), path),
    );
    this.commit = commit;
  }
}
