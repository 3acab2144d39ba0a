import type { BackstageCredentials } from '@backstage/backend-plugin-api';
import { type Entity, stringifyEntityRef } from '@backstage/catalog-model';
import {
  type DriftException,
  type ExceptionAction,
  driftExceptionDecidePermission,
  driftExceptionRequestPermission,
  driftExceptionRevokePermission,
} from 'backstage-plugin-drift-common';
import {
  type Access,
  type Standing,
  ownersOf,
  policyRefusal,
} from '../access/Access';
import type { StoredException } from '../database/exceptions';
import { withoutHash } from '../database/findings';
import { isOpen } from './state';

type Action = ExceptionAction | 'request';

const PERMISSIONS = {
  request: driftExceptionRequestPermission,
  approve: driftExceptionDecidePermission,
  reject: driftExceptionDecidePermission,
  revoke: driftExceptionRevokePermission,
};

export function stateAllows(
  action: ExceptionAction,
  exception: StoredException,
): boolean {
  return action === 'revoke'
    ? isOpen(exception)
    : exception.state === 'pending';
}

/** What one caller may do with one entity's exceptions. A policy can narrow these rules, never widen them. */
export class ExceptionRules {
  static async load(
    access: Access,
    credentials: BackstageCredentials,
    entity: Entity,
  ): Promise<ExceptionRules> {
    const permissions = [...new Set(Object.values(PERMISSIONS))];
    const resourceRef = stringifyEntityRef(entity);
    const [standing, allowed] = await Promise.all([
      access.standing(credentials, entity),
      access.allows(
        credentials,
        permissions.map(permission => ({ permission, resourceRef })),
      ),
    ]);
    const granted = new Set(
      permissions.filter((_, index) => allowed[index]).map(({ name }) => name),
    );
    return new ExceptionRules(standing, ownersOf(entity), granted);
  }

  private constructor(
    private readonly standing: Standing,
    private readonly owners: string[],
    private readonly granted: Set<string>,
  ) {}

  /** Why the caller may not take the action, whatever the exception's state. */
  refusal(action: Action, exception?: StoredException): string | undefined {
    const { userRef, isOwner, isAdmin } = this.standing;
    if (!userRef) return `Only a signed-in user can ${action} an exception`;
    if (!this.granted.has(PERMISSIONS[action].name))
      return policyRefusal(PERMISSIONS[action]);
    if (exception?.requestedBy === userRef) {
      return action === 'revoke'
        ? undefined
        : 'You requested this exception, so another owner or a Drift admin must decide on it';
    }
    if (isOwner || isAdmin) return undefined;
    const owner = this.owners.length
      ? `the owner (${this.owners.join(', ')}) or `
      : '';
    return `Only ${owner}a Drift admin can ${action === 'approve' || action === 'reject' ? 'decide on' : action} an exception`;
  }

  /** The exception as this caller gets it. */
  present(exception: StoredException): DriftException {
    return {
      ...exception,
      findings: exception.findings.map(withoutHash),
      allowedActions: (['approve', 'reject', 'revoke'] as const).filter(
        action =>
          stateAllows(action, exception) && !this.refusal(action, exception),
      ),
      decisionRefusal:
        exception.state === 'pending'
          ? this.refusal('approve', exception)
          : undefined,
    };
  }
}
