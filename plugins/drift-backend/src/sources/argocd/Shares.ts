import {
  ClusterError,
  type DesiredState,
  type Manifest,
  type ResourceRef,
  SourceError,
  refOf,
  resourceKey,
} from 'backstage-plugin-drift-engine';
import type { ClusterReader } from 'backstage-plugin-drift-node';
import { type Selector, parseSelector } from './labelSelector';

interface Claim {
  selects?: Selector;
  firstSeenAt: number;
  seenAt: number;
  hasLoaded: boolean;
}

/** Which entities name which Application. Each scan renews an entity's claim. */
export class Shares {
  private readonly claims = new Map<string, Map<string, Claim>>();
  private sweptAt = 0;

  constructor(private readonly lifetimeMs: number) {}

  claim(application: string, entityRef: string, selector?: string): void {
    this.sweep();
    const now = Date.now();
    const claims = this.claims.get(application) ?? new Map<string, Claim>();
    claims.set(entityRef, {
      firstSeenAt: now,
      hasLoaded: false,
      ...claims.get(entityRef),
      selects: selector ? parseSelector(selector) : undefined,
      seenAt: now,
    });
    this.claims.set(application, claims);
  }

  /** For an entity that has loaded the Application: its objects, or undefined if it has them all. */
  shareOf(application: string, entityRef: string): Selector | undefined {
    const claims = this.claims.get(application);
    const own = claims?.get(entityRef);
    if (!claims || !own) return undefined;
    own.hasLoaded = true;
    // An entity that may not read the source must not take objects from one that may.
    const others = [...claims].filter(
      ([ref, { seenAt, firstSeenAt, hasLoaded }]) =>
        ref !== entityRef && this.isFresh(hasLoaded ? seenAt : firstSeenAt),
    );
    const { selects } = own;
    if (!selects || !others.length) return undefined;
    // Exactly one entity takes the objects that nobody selects.
    const takesRest = others.every(
      ([ref, other]) => other.selects && entityRef < ref,
    );
    return object =>
      selects(object) ||
      (takesRest && !others.some(([, other]) => other.selects?.(object)));
  }

  private isFresh(time: number): boolean {
    return Date.now() - time < this.lifetimeMs;
  }

  private sweep(): void {
    if (this.isFresh(this.sweptAt)) return;
    this.sweptAt = Date.now();
    for (const [application, claims] of this.claims) {
      for (const [ref, { seenAt }] of claims)
        if (!this.isFresh(seenAt)) claims.delete(ref);
      if (!claims.size) this.claims.delete(application);
    }
  }
}

/** Keeps one entity's objects. Those that Git has dropped go by their live labels. */
export async function takeShare(
  desired: DesiredState,
  isOwn: Selector,
  { cluster, namespace }: { cluster: string; namespace: string },
  reader: ClusterReader,
): Promise<DesiredState> {
  const objects = desired.objects.filter(({ manifest }) => isOwn(manifest));
  if (!objects.length)
    throw new SourceError(
      "Other entities share the Application, and none of its objects has this entity's labels",
    );
  const keyOf = (ref: ResourceRef) =>
    resourceKey({ ...ref, namespace: ref.namespace ?? namespace });
  const declared = new Set(
    desired.objects.map(({ manifest }) => keyOf(refOf(manifest))),
  );
  const readLive = async ({
    name,
    ...type
  }: ResourceRef): Promise<Manifest | undefined> => {
    const live = await reader
      .listObjects({ ...type, cluster, namePrefix: name })
      .catch(error => {
        // Without labels it goes to whoever takes the rest, whose check reports the refusal.
        if (error instanceof ClusterError && error.status === 403) return [];
        throw error;
      });
    return live?.find(({ metadata }) => metadata.name === name);
  };
  const deployed = [];
  for (const ref of desired.deployed ?? [])
    if (!declared.has(keyOf(ref)) && isOwn(await readLive(ref)))
      deployed.push(ref);
  return { ...desired, objects, deployed };
}
