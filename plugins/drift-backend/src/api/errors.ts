import { ConflictError, CustomErrorBase } from '@backstage/errors';
import { CannotWrite, ClusterError } from 'backstage-plugin-drift-engine';
import { OutsideScopeError, UnprocessableError } from '../model/errors';
import { toProblem } from '../model/problems';

class UpstreamError extends CustomErrorBase {
  name = 'UpstreamError';
  readonly statusCode = 502;
}

/** Gives the engine's errors their HTTP status. */
export function rethrowForRoute(error: unknown): never {
  if (error instanceof CannotWrite)
    throw error.why === 'changed'
      ? new ConflictError(error.message)
      : new UnprocessableError(error.message);
  if (error instanceof ClusterError) throw new UpstreamError(error.message);
  const problem = toProblem(error);
  if (problem?.type === 'scope') throw new OutsideScopeError(problem);
  throw problem ? new UnprocessableError(problem.message) : error;
}

export class TooManyRequestsError extends Error {
  readonly name = 'TooManyRequestsError';
  readonly statusCode = 429;
}
