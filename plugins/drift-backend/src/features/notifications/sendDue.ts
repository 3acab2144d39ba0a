import type { LoggerService } from '@backstage/backend-plugin-api';
import { messageOf } from 'backstage-plugin-drift-engine';
import type { Knex } from 'knex';
import {
  type Channel,
  type Contents,
  deleteOldDeliveries,
  markDelivered,
  postponeDelivery,
  readDueDeliveries,
  takeDelivery,
} from '../../database/deliveries';
import { HOUR_MS, MINUTE_MS, shift } from '../../util/durations';

const PER_ROUND = 200;
const FIRST_RETRY_MS = 5000;
// A process that dies while it sends leaves the delivery to another after this.
const CLAIM_MS = 5 * MINUTE_MS;

/** Sends what is due on a channel, oldest first, up to the first failure. */
export async function sendDue<Name extends Channel>(
  { knex, logger }: { knex: Knex; logger: LoggerService },
  channel: Name,
  send: (content: Contents[Name]) => Promise<void>,
  signal: AbortSignal,
): Promise<void> {
  const inMs = (milliseconds: number) =>
    shift(new Date().toISOString(), milliseconds);
  const due = await readDueDeliveries(knex, channel, inMs(0), PER_ROUND);
  for (const { id, key, attempts } of due) {
    if (signal.aborted) return;
    const content = await takeDelivery(knex, { id, attempts }, inMs(CLAIM_MS));
    if (!content) continue;
    try {
      await send(JSON.parse(content));
    } catch (error) {
      const waitMs = Math.min(FIRST_RETRY_MS * 2 ** attempts, HOUR_MS);
      await postponeDelivery(
        knex,
        { id, attempts: attempts + 1 },
        inMs(waitMs),
      );
      logger.warn(
        `Will retry the ${channel} ${key} in ${waitMs / 1000} seconds: ${messageOf(error)}`,
      );
      return;
    }
    await markDelivered(knex, id);
  }
}

export async function dropOldDeliveries(
  knex: Knex,
  logger: LoggerService,
): Promise<void> {
  const unsent = await deleteOldDeliveries(knex, new Date().toISOString());
  if (unsent)
    logger.error(`Gave up on ${unsent} notifications or events after a day`);
}
