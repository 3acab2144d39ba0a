import { CustomErrorBase, NotFoundError } from '@backstage/errors';
import type { Refusal } from 'backstage-plugin-drift-common';

export class OutsideScopeError extends CustomErrorBase {
  name = 'NotAllowedError';
  readonly suggestedConfig?: string;

  constructor({ message, suggestedConfig }: Refusal) {
    super(message);
    this.suggestedConfig = suggestedConfig;
  }
}

export class UnprocessableError extends CustomErrorBase {
  name = 'UnprocessableError';
  readonly statusCode = 422;
}

export class WritesStoppedError extends CustomErrorBase {
  name = 'WritesStoppedError';
  readonly statusCode = 423;
}

export class PayloadTooLargeError extends Error {
  readonly name = 'PayloadTooLargeError';
  readonly statusCode = 413;

  constructor(limit: number) {
    const size =
      limit < 2 ** 20 ? `${limit / 2 ** 10} kB` : `${limit / 2 ** 20} MiB`;
    super(`The body is larger than ${size}`);
  }
}

export const noSuchFinding = () =>
  new NotFoundError('There is no such finding. It may have been resolved.');
