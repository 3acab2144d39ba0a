import type { Knex } from 'knex';
import { enqueue } from '../../database/deliveries';
import { readExceptions } from '../../database/exceptions';
import { lockWaiting } from '../../database/redactDeliveries';
import type { StoredException } from '../../model/exceptions/exception';
import { DAY_MS, shift } from '../../util/durations';
import { shortRef } from '../../util/shortRef';
import { deliveriesOf } from './deliveries';
import { KIND_NAMES, termsOf } from './entryMessages';
import { tabOf, timeOf } from './wording';

/** Tells each requester once: `noticeMs` before the end, or halfway if that is later. */
export async function remindOfExpiry(
  tx: Knex.Transaction,
  noticeMs: number,
): Promise<void> {
  await lockWaiting(tx);
  const now = new Date().toISOString();
  const ending = await readExceptions(tx, {
    states: ['approved'],
    endsBy: shift(now, noticeMs),
  });
  await enqueue(
    tx,
    ending
      .filter(exception => isInSecondHalf(exception, now))
      .flatMap(reminder),
  );
}

function isInSecondHalf(
  { requestedAt, decidedAt = requestedAt, expiresAt }: StoredException,
  now: string,
): boolean {
  const half = (Date.parse(expiresAt) - Date.parse(decidedAt)) / 2;
  return now >= shift(decidedAt, half) && now < expiresAt;
}

function reminder(exception: StoredException) {
  const { id, kind, entityRef, expiresAt, requestedBy } = exception;
  return deliveriesOf({
    key: `exception.expiring:${id}`,
    topic: 'expiry',
    severity: 'normal',
    recipients: [requestedBy],
    title: `Your ${KIND_NAMES[kind]} for ${shortRef(entityRef)} ends ${timeOf(expiresAt)}`,
    lines: termsOf(exception),
    link: tabOf(entityRef),
    entries: [],
  }).map(delivery => ({ ...delivery, keepUntil: shift(expiresAt, DAY_MS) }));
}
