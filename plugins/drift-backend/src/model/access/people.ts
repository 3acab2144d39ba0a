import { parseEntityRef, stringifyEntityRef } from '@backstage/catalog-model';
import { type Permission } from '@backstage/plugin-permission-common';
import { shortRef } from '../../util/shortRef';

/** Who stands behind the words `owner` and `admins` in the admin's config. */
export interface Roles {
  owners: string[];
  admins: string[];
}

export const toGroupRef = (ref: string) =>
  stringifyEntityRef(parseEntityRef(ref, { defaultKind: 'group' }));

/** Each is `owner`, `admins`, or the entity ref of a user or group. */
export function parsePeople(names: string[]): string[] {
  return names.map(name =>
    name === 'owner' || name === 'admins' ? name : toGroupRef(name),
  );
}

export function resolvePeople(people: string[], roles: Roles): string[] {
  const refs = people.flatMap(name => {
    if (name === 'owner') return roles.owners;
    return name === 'admins' ? roles.admins : name;
  });
  return [...new Set(refs)];
}

export interface Membership {
  /** The user, their groups and those groups' parents. */
  identities: string[];
  outsideCatalog?: boolean;
}

export interface Caller extends Membership {
  /** Absent for a service. */
  userRef?: string;
  isAdmin: boolean;
  isAuditor: boolean;
}

export const listOf = (refs: string[]) =>
  [...new Set(refs)].map(shortRef).join(' or ') || 'nobody';

export const isAmong = ({ identities }: Membership, refs: string[]) =>
  refs.some(ref => identities.includes(ref));

export function policyRefusal(permission: Permission): string {
  return `The permission policy does not grant you ${permission.name}`;
}
