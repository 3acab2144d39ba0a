import type {
  DriftException,
  Enforcement,
  Target,
} from 'backstage-plugin-drift-common';
import type { Deployers } from '../Deployers';
import { type PushedPause, keyOfDeployer } from '../pushedPause';

/** Undefined where no deployer would revert what the exception covers. */
export function enforcementOf(
  exception: DriftException,
  targets: Target[],
  pushed: Map<string, PushedPause> | undefined,
  deployers: Deployers,
): Enforcement | undefined {
  const { state, kind, findings, handOver } = exception;
  const names = [
    exception.target ?? handOver?.target,
    ...findings
      .filter(({ type }) => type !== 'unmanaged')
      .map(({ target }) => target),
  ];
  const target = targets.find(one => one.deployer && names.includes(one.name));
  if (state !== 'approved' || !target?.deployer) return undefined;
  const { name, object, resource } = target.deployer;
  const message = `Approved, but not enforced: ${name} will still revert this.`;
  if (!resource) return { enforced: false, message };
  const deployer = deployers.of(resource);
  if (kind !== 'pause') {
    const snippet = deployer?.snippet?.(resource, {
      type: 'parts',
      parts: findings.filter(finding => finding.target === target.name),
      manager: handOver?.path ? undefined : handOver?.manager,
    });
    return { enforced: false, message, snippet };
  }
  const { holds, obstacle } = pushed?.get(keyOfDeployer(resource)) ?? {};
  if (holds && !obstacle)
    return { enforced: true, message: `${object} is paused until the end.` };
  const reason = obstacle?.reason ?? 'The pause is on its way';
  return {
    enforced: false,
    message: `${message} ${reason.replace(/\.?$/, '.')}`,
    snippet:
      obstacle &&
      (obstacle.snippet ??
        deployer?.snippet?.(resource, { type: 'deployment' })),
  };
}
