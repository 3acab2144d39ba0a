import type { Claim, TargetProblem } from 'backstage-plugin-drift-common';
import {
  ClusterError,
  SourceError,
  messageOf,
} from 'backstage-plugin-drift-engine';
import { TargetError } from 'backstage-plugin-drift-node';
import { adviceOn, placeOf } from './scopes/claims';

/** The scopes cover a namespace only by a bare `*`, and the entity's claim on it is not confirmed. */
export class ClaimError extends TargetError {
  constructor(readonly claims: Claim[]) {
    const more =
      claims.length > 1
        ? ` It also claims ${claims.slice(1).map(placeOf).join(', and ')}.`
        : '';
    super(adviceOn(claims[0]) + more);
  }
}

/** Undefined for an error that no bad input explains. */
export function toProblem(error: unknown): TargetProblem | undefined {
  const message = messageOf(error);
  if (error instanceof SourceError) return { type: 'source', message };
  if (error instanceof ClusterError) return { type: 'cluster', message };
  if (error instanceof ClaimError)
    return { type: 'claim', message, claims: error.claims };
  if (!(error instanceof TargetError)) return undefined;
  const { suggestedConfig } = error;
  return suggestedConfig
    ? { type: 'scope', message, suggestedConfig }
    : { type: 'config', message };
}
