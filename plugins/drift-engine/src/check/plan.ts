import type { Collection } from '../cluster/collection';
import type { Discovery, ResourceType } from '../cluster/discovery';
import { AUTOSCALER_KINDS } from '../compare/autoscalers';
import type { KindTraits } from '../compare/compareObject';
import { reasonNotToCompare } from '../compare/expectations';
import { ClusterError, SourceError } from '../model/errors';
import {
  type Manifest,
  type ResourceRef,
  formatResource,
  refOf,
  resourceKey,
} from '../model/manifest';
import type { DeclaredObject, DesiredState } from '../sources/desiredState';

/** @public */
export type Placement =
  | {
      is: 'served';
      collection: Collection;
      traits: KindTraits;
      autoscalers: Collection[];
    }
  | { is: 'unserved' }
  | { is: 'excluded'; reason: string }
  | { is: 'unreadable'; error: ClusterError };

/** @public */
export interface PlannedObject extends DeclaredObject {
  /** With the namespace that it would be deployed to. */
  resource: ResourceRef;
  placement: Placement;
}

/**
 * Where in a cluster each declared object belongs.
 *
 * @public
 */
export interface Plan {
  source: DesiredState;
  objects: PlannedObject[];
  /** Deployed from the source and no longer declared by it. */
  dropped: Array<{ resource: ResourceRef; collection: Collection }>;
  /** What must be read. Each appears once, and the placements refer to these very values. */
  collections: Collection[];
}

type Kind =
  | { type: ResourceType; traits: KindTraits; autoscalerTypes: ResourceType[] }
  | ClusterError
  | undefined;

async function resolveKind(
  discovery: Discovery,
  { manifest: { apiVersion, kind }, origin }: DeclaredObject,
): Promise<Kind> {
  try {
    const type = await discovery.findType(apiVersion, kind);
    if (!type) {
      const spelling = await discovery.spellingOf(apiVersion, kind);
      if (!spelling || spelling === kind) return undefined;
      throw new SourceError(`${origin}: the kind ${kind} is spelt ${spelling}`);
    }
    const [traits, ...autoscalerTypes] = await Promise.all([
      discovery.traitsOf(type),
      ...(type.scalable ? AUTOSCALER_KINDS : []).map(other =>
        discovery.findType(other.apiVersion, other.kind),
      ),
    ]);
    return {
      type,
      traits,
      autoscalerTypes: autoscalerTypes.filter(other => other !== undefined),
    };
  } catch (error) {
    if (error instanceof ClusterError) return error;
    throw error;
  }
}

/**
 * Objects that name no namespace go to `defaultNamespace`. A dropped object is looked for only
 * if `mayRead` allows it.
 *
 * @public
 */
export async function planCheck(
  source: DesiredState,
  discovery: Discovery,
  defaultNamespace: string,
  mayRead: (resource: ResourceRef) => boolean = () => true,
): Promise<Plan> {
  const declared = source.objects;
  const typeKey = ({ apiVersion, kind }: Manifest | ResourceType) =>
    `${apiVersion} ${kind}`;
  const samples = new Map(
    declared.map(object => [typeKey(object.manifest), object]),
  );
  const kinds = new Map(
    await Promise.all(
      [...samples].map(
        async ([key, sample]) =>
          [key, await resolveKind(discovery, sample)] as const,
      ),
    ),
  );

  const collections = new Map<string, Collection>();
  const collectionOf = (type: ResourceType, namespace?: string) => {
    const key = `${typeKey(type)} ${namespace}`;
    if (!collections.has(key)) collections.set(key, { type, namespace });
    return collections.get(key)!;
  };
  const place = (
    { manifest, excluded }: DeclaredObject,
    kind: Kind,
    namespace?: string,
  ): Placement => {
    const reason = excluded ?? reasonNotToCompare(manifest);
    if (reason) return { is: 'excluded', reason };
    if (!kind) return { is: 'unserved' };
    if (kind instanceof ClusterError) return { is: 'unreadable', error: kind };
    const autoscalers = namespace
      ? kind.autoscalerTypes.map(type => collectionOf(type, namespace))
      : [];
    return {
      is: 'served',
      collection: collectionOf(kind.type, namespace),
      traits: kind.traits,
      autoscalers,
    };
  };

  const origins = new Map<string, string>();
  const objects = declared.map((object): PlannedObject => {
    const { manifest, origin } = object;
    const kind = kinds.get(typeKey(manifest));
    const isClusterScoped =
      kind && !(kind instanceof ClusterError) && !kind.type.namespaced;
    const namespace = isClusterScoped
      ? undefined
      : manifest.metadata.namespace || defaultNamespace;
    const resource = refOf({
      ...manifest,
      metadata: { ...manifest.metadata, namespace },
    });
    const placement = place(object, kind, namespace);
    if (placement.is !== 'excluded') {
      const first = origins.get(resourceKey(resource));
      if (first)
        throw new SourceError(
          `${formatResource(resource)} is defined twice: ${first} and ${origin}`,
        );
      origins.set(resourceKey(resource), origin);
    }
    return { ...object, resource, placement };
  });

  const dropped = (
    await findDropped(source, objects, discovery, defaultNamespace)
  )
    .filter(({ resource }) => mayRead(resource))
    .map(({ resource, type }) => ({
      resource,
      collection: collectionOf(type, resource.namespace),
    }));
  return { source, objects, dropped, collections: [...collections.values()] };
}

async function findDropped(
  { deployed = [] }: DesiredState,
  objects: PlannedObject[],
  discovery: Discovery,
  defaultNamespace: string,
): Promise<Array<{ resource: ResourceRef; type: ResourceType }>> {
  const seen = new Set(objects.map(({ resource }) => resourceKey(resource)));
  // An object whose name the source cannot know was deployed under another.
  const unnamed = objects.filter(({ hasVaryingName }) => hasVaryingName);
  const dropped = [];
  for (const { apiVersion, kind, name, namespace } of deployed) {
    if (seen.has(resourceKey({ apiVersion, kind, name, namespace }))) continue;
    const type = await discovery.findType(apiVersion, kind);
    const resource = {
      apiVersion,
      kind,
      ...(type?.namespaced && { namespace: namespace || defaultNamespace }),
      name,
    };
    if (
      !type ||
      seen.has(resourceKey(resource)) ||
      unnamed.some(object => object.resource.kind === kind)
    )
      continue;
    seen.add(resourceKey(resource));
    dropped.push({ resource, type });
  }
  return dropped;
}
