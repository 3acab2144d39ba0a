import type { Difference, Refusal } from 'backstage-plugin-drift-common';
import { groupKindOf } from 'backstage-plugin-drift-engine';
import type { Deployers } from './Deployers';
import type { HashedFinding } from './finding';
import type { CurrentTarget } from './status/currentEntity';

const END_OVERRIDE =
  "This is set on the deployer's own object. Remove it there, and commit the value if it should stay.";

/** The same finding at the same live value always gets the same branch. */
export const branchFor = ({ id, liveHash }: HashedFinding) =>
  `drift/adopt-${id}-${liveHash.slice(0, 8)}`;

/** The proposal that adopts the finding at its live value, on its own branch or on another's. */
export function proposalFor<
  Proposal extends { branch: string; standsFor?: string[] },
>(finding: HashedFinding, proposals: Proposal[]): Proposal | undefined {
  const own = branchFor(finding);
  return proposals.find(
    ({ branch, standsFor }) => branch === own || standsFor?.includes(own),
  );
}

/** Why no edit of Git is even looked for. */
export function neverAdoptable(
  { type, resource, masked, override }: Omit<Difference, 'commit'>,
  redacted = false,
): string | undefined {
  if (override) return END_OVERRIDE;
  const isWhole = type === 'unmanaged' || type === 'extraneous';
  if (groupKindOf(resource) === 'Secret' && (masked || isWhole))
    return 'Drift never writes the values of a Secret to Git. Change them where the Secret comes from.';
  return masked || redacted
    ? 'The value is hidden, as it may be a secret, and Drift never writes such a value to Git.'
    : undefined;
}

export function whyNoSync(
  { deployer, syncBehaviour, pause }: CurrentTarget,
  deployers: Deployers,
): string | undefined {
  if (!deployer)
    return 'No deployer, such as Argo CD or Flux, deploys this target';
  if (!deployers.of(deployer.resource))
    return `Drift has no module that can ask ${deployer.name} for a sync`;
  if (deployer.shared)
    return `Other entities share ${deployer.object}, and a sync would change their objects too`;
  if (pause) return 'The target is paused. Revoke the pause first.';
  return syncBehaviour?.isSuspended
    ? `${deployer.object} is suspended, so ${deployer.name} would ignore the request`
    : undefined;
}

export function syncRefusal(
  target: CurrentTarget,
  deployers: Deployers,
): Refusal | undefined {
  const message = whyNoSync(target, deployers);
  return message
    ? { message }
    : target.grant.toSync(target.inventory?.objects ?? []);
}

export function whyNoDeploy({ deployer, pause }: CurrentTarget) {
  if (deployer)
    return `${deployer.name} deploys this target. Ask it for a sync instead.`;
  return pause && 'The target is paused. Revoke the pause first.';
}

export const rollOut = (deployer: unknown) => (deployer ? 'Sync' : 'Deploy');

export const undeployed = (deployer: unknown) =>
  `This comes from a change in Git that is not deployed yet, and a revert deploys nothing. ${rollOut(deployer)} rolls it out.`;

/** What can be told without reading Git or the cluster. */
export function whyNeverReverted(
  { type, cause, path, override }: Difference,
  deployer: unknown,
): string | undefined {
  if (override) return END_OVERRIDE;
  if (type === 'extraneous')
    return `Git has dropped this object, so deleting it is part of a release. Use ${deployer ? 'a sync that prunes' : 'Deploy'}.`;
  if (cause === 'git-change') return undeployed(deployer);
  return type === 'changed' && !path.length
    ? `Drift cannot see what differs. Use ${rollOut(deployer)}.`
    : undefined;
}
