import type { Entity } from '@backstage/catalog-model';
import {
  DRIFT_PATH_ANNOTATION,
  DRIFT_TARGETS_ANNOTATION,
} from 'backstage-plugin-drift-common';

/**
 * True for any entity with a drift annotation, and for every Component, whose
 * card then explains how to add one.
 *
 * @public
 */
export function isDriftAvailable(entity: Entity): boolean {
  const annotations = entity.metadata.annotations ?? {};
  return (
    entity.kind.toLocaleLowerCase('en-US') === 'component' ||
    DRIFT_PATH_ANNOTATION in annotations ||
    DRIFT_TARGETS_ANNOTATION in annotations
  );
}
