import { NotFoundError } from '@backstage/errors';
import { type Plan, Inspection, Repairer } from 'backstage-plugin-drift-engine';
import type { Core } from '../Core';
import type { HashedFinding } from '../database/findings';
import { identify } from '../scanning/outcome';
import type { LoadedTarget, TargetLoader } from '../scanning/TargetLoader';
import { UnprocessableError } from './errors';
import { WriteGrant } from './WriteGrant';

/** One plan, held against the cluster. */
export interface Examination {
  plan: Plan;
  findings: HashedFinding[];
  repairer: Repairer;
}

/** One target, with Git fetched and the cluster read just now. Nothing is written from older knowledge. */
export class Workbench {
  static async open(
    core: Pick<Core, 'checkOptions' | 'scanner' | 'settings'>,
    entityRef: string,
    name: string,
  ): Promise<Workbench> {
    const fresh = await core.scanner.loadAfresh(entityRef, name);
    if (!fresh)
      throw new NotFoundError(
        `${entityRef} has no target ${name} that Drift reads from a cluster`,
      );
    const { loader, target } = fresh;
    const { subject } = target.grant;
    const identity = { entityRef, target: name, cluster: subject.cluster };
    const inspection = new Inspection(target.cluster.client, core.checkOptions);
    return new Workbench(
      identity,
      loader,
      target,
      inspection,
      new WriteGrant(core.settings.scopes, subject),
      await examine(inspection, target.plan, identity),
    );
  }

  private constructor(
    readonly identity: { entityRef: string; target: string; cluster: string },
    readonly loader: TargetLoader,
    readonly target: LoadedTarget,
    readonly inspection: Inspection,
    readonly grant: WriteGrant,
    /** Against the newest commit. */
    readonly head: Examination,
  ) {}

  /** Holds another plan against the same live objects. */
  examine(plan: Plan): Promise<Examination> {
    return examine(this.inspection, plan, this.identity);
  }

  /** Whether a stored finding is still what its reader saw. */
  confirms(stored: HashedFinding): boolean {
    const fresh = this.head.findings.find(({ id }) => id === stored.id);
    const desiredOf = ({ difference }: HashedFinding) =>
      JSON.stringify(difference.desired);
    return (
      fresh?.liveHash === stored.liveHash &&
      (stored.difference.masked || desiredOf(fresh) === desiredOf(stored))
    );
  }
}

async function examine(
  inspection: Inspection,
  plan: Plan,
  identity: Workbench['identity'],
): Promise<Examination> {
  const { errors, findings } = await inspection.check(plan);
  if (errors.length)
    throw new UnprocessableError(`The target is Unknown: ${errors[0]}`);
  return {
    plan,
    findings: findings.map(finding => identify(finding, identity)),
    repairer: new Repairer(inspection, plan),
  };
}
