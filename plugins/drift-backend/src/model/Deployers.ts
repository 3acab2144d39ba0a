import { groupKindOf } from 'backstage-plugin-drift-engine';
import type {
  DeploymentAddress,
  DriftDeployer,
} from 'backstage-plugin-drift-node';

/** Found by the kind of a deployment's object, which is all that a stored hold says of its deployer. */
export class Deployers {
  private readonly byKind = new Map<string, DriftDeployer>();

  get kinds(): string[] {
    return [...this.byKind.keys()];
  }

  add(deployer: DriftDeployer): void {
    for (const kind of deployer.kinds) {
      if (this.byKind.has(kind))
        throw new Error(`Two Drift deployers have the kind "${kind}"`);
      this.byKind.set(kind, deployer);
    }
  }

  of(address: DeploymentAddress | undefined): DriftDeployer | undefined {
    return address && this.byKind.get(groupKindOf(address));
  }
}
