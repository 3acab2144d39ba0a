import type { EntityChange } from './Database';

/** The ids of the entity's findings that release 0.1 redacted, whether open or not. */
export async function readRedactedIds({
  tx,
  entityRef,
}: EntityChange): Promise<Set<string>> {
  return new Set(
    await tx('redacted_findings')
      .where({ entity_ref: entityRef })
      .pluck('finding_id'),
  );
}
