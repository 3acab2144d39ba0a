import { isError, ResponseError } from '@backstage/errors';

/** A failed call, reduced to what a page needs to explain it. */
export interface Failure {
  type: 'invalid' | 'forbidden' | 'not-found' | 'conflict' | 'other';
  message: string;
}

const TYPE_BY_STATUS: Record<number, Failure['type'] | undefined> = {
  400: 'invalid',
  403: 'forbidden',
  404: 'not-found',
  409: 'conflict',
};

/** What the forms call the API's fields, where that differs. */
const FIELD_NAMES: Record<string, string | undefined> = {
  body: 'request',
  cursor: 'page',
  entityRef: 'entity',
  expiresAt: 'end',
  findingIds: 'request',
  from: 'start date',
  manager: 'controller',
  target: 'environment',
  ticketUrl: 'ticket link',
  to: 'end date',
  value: 'text',
};

/** The backend names each wrong field by its key, as in `reason: must not be empty; to: …`. */
function inSentences(message: string): string {
  const faults = message.split(/(?:^|; )([a-z][\w.]*): /);
  if (faults[0]) return message;
  const sentences = [];
  for (let index = 1; index < faults.length; index += 2) {
    const key = faults[index].replace(/(\.\d+)+$/, '').replace(/.*\./, '');
    const name =
      FIELD_NAMES[key] ??
      key.replace(/[A-Z]/g, ' $&').toLocaleLowerCase('en-US');
    const fault = faults[index + 1];
    const verdict = /^(must|is) /.test(fault)
      ? fault
      : `is not valid. ${fault.replace(/^./, first => first.toLocaleUpperCase('en-US'))}`;
    sentences.push(`The ${name} ${verdict}.`);
  }
  return sentences.join(' ');
}

export function toFailure(error: unknown): Failure {
  if (error instanceof ResponseError) {
    // Its own message only names the status code; the cause is the backend's.
    const message = (error.cause.message || error.message).replace(
      /\b(component|group|user|system):default\//g,
      '',
    );
    return {
      type: TYPE_BY_STATUS[error.statusCode] ?? 'other',
      message: error.statusCode === 400 ? inSentences(message) : message,
    };
  }
  return {
    type: 'other',
    message: isError(error) ? error.message : String(error),
  };
}
