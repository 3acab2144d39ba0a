import type { LoggerService } from '@backstage/backend-plugin-api';
import type { SignalsService } from '@backstage/plugin-signals-node';
import { driftSignalChannel } from 'backstage-plugin-drift-common';
import { messageOf } from 'backstage-plugin-drift-engine';
import type { Database } from '../../database/Database';
import { deleteViewer, readViewers, renewViewer } from '../../database/viewers';

// Longer than a browser lets a background tab wait between polls.
const LEASE_MS = 120_000;
const RENEWAL_MS = 30_000;

const fromNow = (milliseconds: number) =>
  new Date(Date.now() + milliseconds).toISOString();

/** Signals an entity's changes to those who have just been allowed to read it, and to nobody else. */
export class Viewers {
  constructor(
    private readonly services: {
      database: Database;
      logger: LoggerService;
      signals: SignalsService;
    },
  ) {
    services.database.onChange(entityRef => {
      this.signal(entityRef).catch(error =>
        services.logger.warn(
          `Could not signal a change of ${entityRef}: ${messageOf(error)}`,
        ),
      );
    });
  }

  async admit(entityRef: string, userRef: string): Promise<void> {
    const { knex } = this.services.database;
    await renewViewer(
      knex,
      { entityRef, userRef },
      fromNow(LEASE_MS),
      fromNow(LEASE_MS - RENEWAL_MS),
    );
  }

  dismiss(entityRef: string, userRef: string): Promise<void> {
    return deleteViewer(this.services.database.knex, { entityRef, userRef });
  }

  private async signal(entityRef: string): Promise<void> {
    const users = await readViewers(
      this.services.database.knex,
      entityRef,
      fromNow(0),
    );
    if (!users.length) return;
    await this.services.signals.publish({
      recipients: { type: 'user', entityRef: users },
      channel: driftSignalChannel(entityRef),
      message: {},
    });
  }
}
