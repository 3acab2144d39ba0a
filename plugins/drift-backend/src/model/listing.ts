import {
  type Entity,
  RELATION_OWNED_BY,
  RELATION_PART_OF,
} from '@backstage/catalog-model';

/** What the catalog says of an entity, kept so that lists need not ask it. */
export interface Listing {
  owners: string[];
  system?: string;
  title?: string;
}

export function listingOf(entity: Entity): Listing {
  return {
    owners: ownersOf(entity),
    system: related(entity, RELATION_PART_OF).find(ref =>
      ref.startsWith('system:'),
    ),
    title: entity.metadata.title,
  };
}

export function related(entity: Entity | undefined, type: string): string[] {
  return (entity?.relations ?? [])
    .filter(relation => relation.type === type)
    .map(({ targetRef }) => targetRef.toLowerCase());
}

export function ownersOf(entity: Entity | undefined): string[] {
  return related(entity, RELATION_OWNED_BY);
}
