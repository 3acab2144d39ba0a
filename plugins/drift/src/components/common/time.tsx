import { DateTime } from 'luxon';

const MINUTE_MS = 60_000;

/** A date and time in the reader's zone, which it names. */
export function Moment({ at }: { at: string }) {
  const text = DateTime.fromISO(at).toLocaleString({
    ...DateTime.DATETIME_MED,
    timeZoneName: 'short',
  });
  return <time dateTime={at}>{text}</time>;
}

/** How long ago something was. Each poll renders it anew, so it needs no clock. */
export function Ago({ at }: { at: string }) {
  const time = DateTime.fromISO(at);
  // Also covers a backend whose clock is ahead of the browser's.
  const isRecent = Date.now() - time.toMillis() < MINUTE_MS;
  return (
    <time
      dateTime={at}
      title={time.toLocaleString(DateTime.DATETIME_FULL_WITH_SECONDS)}
    >
      {isRecent ? 'just now' : time.toRelative({ locale: 'en-US' })}
    </time>
  );
}
