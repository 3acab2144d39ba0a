import { NotFoundError } from '@backstage/errors';
import { type CheckOptions, Inspection } from 'backstage-plugin-drift-engine';
import { UnprocessableError } from '../../model/errors';
import { WITHOUT_GIT } from '../../model/status/currentEntity';
import { type WriteRules, WriteGrant } from '../../model/scopes/WriteGrant';
import type { Disguises } from '../../services/Disguises';
import type { TargetLoader } from '../loading/TargetLoader';
import type { Scanner } from '../Scanner';
import { FreshTarget, examine } from './FreshTarget';

/** Reads a target anew, on any replica. */
export class FreshTargets {
  constructor(
    private readonly scanner: Scanner,
    private readonly rules: WriteRules,
    private readonly checkOptions: CheckOptions,
    private readonly disguises: Disguises,
  ) {}

  loaderOf(entityRef: string, name: string): TargetLoader | undefined {
    return this.scanner.monitorOf(entityRef)?.loaderOf(name);
  }

  async open(entityRef: string, name: string): Promise<FreshTarget> {
    const loader = this.loaderOf(entityRef, name);
    if (!loader)
      throw new NotFoundError(
        `${entityRef} has no target ${name} that Drift reads from a cluster`,
      );
    const target = await loader.loadAfresh();
    if (target.loaded.withoutGit) throw new UnprocessableError(WITHOUT_GIT);
    const { subject } = target.grant;
    const identity = { entityRef, target: name, cluster: subject.cluster };
    const inspection = new Inspection(target.cluster.client, {
      ...this.checkOptions,
      secrets: loader.secrets,
      peopleOn: live => this.disguises.on(identity.cluster, live),
    });
    return new FreshTarget(
      identity,
      loader,
      target,
      inspection,
      new WriteGrant(this.rules, subject),
      await examine(inspection, target.plan, identity),
    );
  }
}
