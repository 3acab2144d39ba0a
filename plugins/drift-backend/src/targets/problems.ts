import type { TargetProblem } from 'backstage-plugin-drift-common';
import {
  ClusterError,
  SourceError,
  messageOf,
} from 'backstage-plugin-drift-engine';

/** A fault of an entity's annotations, or a refusal by the admin's scopes. */
export class TargetError extends Error {
  readonly name = 'TargetError';

  /** With `suggestedConfig`, it is a refusal. */
  constructor(
    message: string,
    readonly suggestedConfig?: string,
  ) {
    super(message);
  }
}

/** Undefined for an error that no bad input explains. */
export function toProblem(error: unknown): TargetProblem | undefined {
  const message = messageOf(error);
  if (error instanceof SourceError) return { type: 'source', message };
  if (error instanceof ClusterError) return { type: 'cluster', message };
  if (!(error instanceof TargetError)) return undefined;
  const { suggestedConfig } = error;
  return suggestedConfig
    ? { type: 'scope', message, suggestedConfig }
    : { type: 'config', message };
}
