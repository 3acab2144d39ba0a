import {
  type Origin,
  claimTemplatesIn,
  genuineClaimsOn,
  makerOf,
  originOf,
} from '../ownership/origin';
import type { ComparisonSettings } from '../compare/settings';
import { getString } from '../model/json';
import {
  type Manifest,
  type ResourceRef,
  formatResource,
  groupKindOf,
  refOf,
  resourceKey,
} from '../model/manifest';
import { namedOnly } from '../records/deployments';
import { handWritesOn } from '../records/writers';
import { isReleaseRecord } from '../render/helm/releases';
import type { DeclaredObject, DesiredState } from '../sources/desiredState';
import type { Snapshot } from './Snapshot';
import type { FoundDeployment } from './findDeployments';

/** A deployment's objects, or those that came about in one other way. */
export interface Group {
  title: string;
  deployment?: FoundDeployment;
  state: DesiredState;
  handMade: Array<{ live: Manifest; origin: Origin }>;
}

const TITLES = {
  machinery: 'Made by Kubernetes, its platform or a controller',
  applied: 'Applied with kubectl, by a person or a pipeline',
  hand: 'Made by hand',
  program: 'Made by other programs',
};

/** Puts each object of a snapshot in one group. */
class Groups {
  readonly all = new Map<string, Group>();
  private readonly placed = new Set<string>();

  constructor(
    private readonly snapshot: Snapshot,
    private readonly settings: ComparisonSettings,
  ) {}

  addDeployment(deployment: FoundDeployment): void {
    const { deployer, holder, resource, records } = deployment;
    const title = `${deployer} ${formatResource(resource).replace(/^Release/, 'release')}`;
    const group = this.groupOf(holder, title);
    group.deployment = deployment;
    if (typeof records === 'string') return;
    const listed = records.objects.flatMap(object => {
      const ref = this.placeOf(object, deployment.namespace);
      return this.snapshot.covers(ref.namespace) ? { object, ref } : [];
    });
    const own = listed.filter(({ ref }) => !this.placed.has(resourceKey(ref)));
    // Another deployer has taken over, and may have deleted what it does not declare.
    const isOutdated = deployer === 'Helm' && own.length < listed.length;
    const objects = own.flatMap(({ object, ref }) => {
      if (this.placed.has(resourceKey(ref))) return [];
      this.placed.add(resourceKey(ref));
      const record = {
        ...object.record,
        ...(isOutdated && { wasSent: false }),
      };
      return ref.apiVersion === object.manifest.apiVersion
        ? { ...object, record }
        : namedOnly(ref, { ...record, isCopy: false });
    });
    group.state = { ...records, objects };
  }

  addTheRest(): void {
    const { objects } = this.snapshot;
    const claimTemplates = claimTemplatesIn(objects);
    for (const live of objects)
      if (!this.placed.has(resourceKey(refOf(live))) && !isReleaseRecord(live))
        this.add(live, originOf(live, claimTemplates, this.settings));
  }

  private add(live: Manifest, origin: Origin): void {
    if (origin === 'deployed') return this.addDeployed(live);
    const record = { sender: 'machinery' as const };
    const { state, handMade } = this.groupOf(TITLES[origin]);
    if (origin !== 'machinery') handMade.push({ live, origin });
    if (origin === 'applied') state.objects.push(namedOnly(refOf(live), {}));
    else if (
      origin !== 'hand' &&
      handWritesOn(live, record, this.settings).length
    )
      state.objects.push(namedOnly(refOf(live), record));
    return undefined;
  }

  /** Its deployer's own object is in another cluster, withheld or gone; or a pipeline applies it. */
  private addDeployed(live: Manifest): void {
    const [claim] = genuineClaimsOn(live);
    const title = claim?.holder
      ? `${claim.tool} ${claim.holder}`
      : `Deployed by ${claim?.tool ?? getString(makerOf(live), 'manager')}`;
    const sender = claim?.tool === 'Terraform' ? undefined : claim?.tool;
    this.groupOf(claim?.holder ?? title, title).state.objects.push(
      namedOnly(refOf(live), { sender }),
    );
  }

  /** Where an object is in the snapshot, which has each kind at one version. */
  private placeOf({ manifest }: DeclaredObject, fallback: string): ResourceRef {
    const ref = refOf(manifest);
    const type = this.snapshot.types.get(groupKindOf(ref));
    return {
      ...ref,
      apiVersion: type?.apiVersion ?? ref.apiVersion,
      namespace:
        type?.namespaced === false ? undefined : (ref.namespace ?? fallback),
    };
  }

  private groupOf(key: string, title = key): Group {
    if (!this.all.has(key))
      this.all.set(key, {
        title,
        state: { objects: [], skippedFiles: [] },
        handMade: [],
      });
    return this.all.get(key)!;
  }
}

export function groupObjects(
  snapshot: Snapshot,
  deployments: FoundDeployment[],
  settings: ComparisonSettings,
): Group[] {
  const groups = new Groups(snapshot, settings);
  deployments.forEach(deployment => groups.addDeployment(deployment));
  groups.addTheRest();
  return [...groups.all.values()].filter(
    ({ deployment, state }) =>
      !deployment ||
      state.objects.length ||
      snapshot.covers(deployment.namespace),
  );
}
