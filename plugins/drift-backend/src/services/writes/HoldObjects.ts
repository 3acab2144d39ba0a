import {
  type Manifest,
  type ResourceRef,
  formatResource,
  resourceKey,
} from 'backstage-plugin-drift-engine';
import type {
  DeploymentAddress,
  Hold,
  HoldObstacle,
  HoldScope,
  ReadObject,
} from 'backstage-plugin-drift-node';
import {
  type MadeEdit,
  isInPlace,
  withoutEdits,
} from '../../model/holds/edits';
import { type DeployerServices, readerFor } from './deployerWrites';

/** The objects that a deployment's holds are written on, each read once. */
export class HoldObjects {
  private readonly objects = new Map<string, Manifest | undefined>();
  private readonly readLive: ReadObject;

  constructor(
    private readonly services: DeployerServices,
    private readonly address: DeploymentAddress,
  ) {
    this.readLive = readerFor(services, address);
  }

  async read(resource: ResourceRef): Promise<Manifest | undefined> {
    const key = resourceKey(resource);
    if (!this.objects.has(key))
      this.objects.set(key, await this.readLive(resource));
    return this.objects.get(key);
  }

  forget(resource: ResourceRef): void {
    this.objects.delete(resourceKey(resource));
  }

  /** Those of the edits that are not in place. */
  async lacking<Edit extends MadeEdit>(edits: Edit[]): Promise<Edit[]> {
    const lacking = [];
    for (const edit of edits)
      if (!isInPlace(await this.read(edit.resource), edit)) lacking.push(edit);
    return lacking;
  }

  /** The deployer's holds, as if none of `made` had been written. Edits that somebody else has made are left out. */
  async plan(
    scope: HoldScope,
    made: MadeEdit[],
  ): Promise<Array<Hold | HoldObstacle>> {
    const { address } = this;
    const deployer = this.services.deployers.of(address);
    if (!deployer)
      return [
        {
          reason: `Drift has no module that can hold the kind ${address.kind}`,
        },
      ];
    const unheld: ReadObject = async resource => {
      const live = await this.read(resource);
      return live && withoutEdits(live, made);
    };
    const live = await unheld(address);
    if (!live) return [{ reason: `${formatResource(address)} is gone` }];
    const options = [];
    for (const option of await deployer.holds(live, scope, unheld)) {
      if ('reason' in option) {
        options.push(option);
        continue;
      }
      const edits = [];
      for (const edit of option.edits)
        if (!isInPlace(await unheld(edit.resource), edit)) edits.push(edit);
      options.push({ ...option, edits });
    }
    return options;
  }
}
