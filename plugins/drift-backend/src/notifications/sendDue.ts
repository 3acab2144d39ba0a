import type { LoggerService } from '@backstage/backend-plugin-api';
import { messageOf } from 'backstage-plugin-drift-engine';
import type { Knex } from 'knex';
import { HOUR_MS, MINUTE_MS, shift } from '../durations';
import { type Channel, type Contents, deliveries } from './deliveries';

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
  const due = await deliveries(knex)
    .where('channel', channel)
    .where('attempt_at', '<=', inMs(0))
    .select('id', 'key', 'attempts')
    .orderBy('id')
    .limit(PER_ROUND);
  for (const { id, key, attempts } of due) {
    if (signal.aborted) return;
    const row = () => deliveries(knex).where({ id });
    const isOurs = await row()
      .where({ attempts })
      .whereNotNull('attempt_at')
      .update({ attempts: attempts + 1, attempt_at: inMs(CLAIM_MS) });
    if (!isOurs) continue;
    // A redaction may have changed it while the earlier ones were sent.
    const content = (await row().first('content'))?.content;
    if (!content) continue;
    try {
      await send(JSON.parse(content));
    } catch (error) {
      const waitMs = Math.min(FIRST_RETRY_MS * 2 ** attempts, HOUR_MS);
      // If this process was frozen, another may have taken the delivery over.
      await row()
        .where({ attempts: attempts + 1 })
        .whereNotNull('attempt_at')
        .update({ attempt_at: inMs(waitMs) });
      logger.warn(
        `Will retry the ${channel} ${key} in ${waitMs / 1000} seconds: ${messageOf(error)}`,
      );
      return;
    }
    await row().update({ content: null, attempt_at: null });
  }
}

export async function dropOldDeliveries(
  knex: Knex,
  logger: LoggerService,
): Promise<void> {
  const old = () =>
    deliveries(knex).where('keep_until', '<', new Date().toISOString());
  const unsent = await old().whereNotNull('attempt_at').delete();
  if (unsent)
    logger.error(`Gave up on ${unsent} notifications or events after a day`);
  await old().delete();
}
