import type {
  BackstageCredentials,
  BackstageUserPrincipal,
} from '@backstage/backend-plugin-api';

export type UserCredentials = BackstageCredentials<BackstageUserPrincipal>;

export const actorOf = ({ principal }: UserCredentials) =>
  principal.userEntityRef.toLowerCase();

/** Undefined for a service. */
export function userRefOf({
  principal,
}: BackstageCredentials): string | undefined {
  return (principal as Partial<BackstageUserPrincipal>).userEntityRef;
}
