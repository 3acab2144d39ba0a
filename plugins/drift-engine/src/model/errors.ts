/**
 * A source that cannot be read. The message names the cause and holds no value from it.
 *
 * @public
 */
export class SourceError extends Error {
  readonly name = 'SourceError';
}

/**
 * A source that exceeds a limit, so that reading it again at once would only cost as much again.
 *
 * @public
 */
export class LimitError extends SourceError {}

/** It says nothing about the source, which may be read once the heap has room. */
export class MemoryError extends LimitError {}

/**
 * A cluster that cannot be read.
 *
 * @public
 */
export class ClusterError extends Error {
  readonly name = 'ClusterError';

  /** `status` is the HTTP status, if the server answered. */
  constructor(
    message: string,
    readonly status?: number,
  ) {
    super(message);
  }
}

/** @public */
export function messageOf(error: unknown): string {
  const { message, code } = (error ?? {}) as {
    message?: string;
    code?: string;
  };
  // A failed connection to several addresses has only a code.
  return message || code || String(error);
}

/** @public */
export function isForbidden(error: unknown): boolean {
  return error instanceof ClusterError && error.status === 403;
}
