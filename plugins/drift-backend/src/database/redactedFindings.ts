import type { EntityChange } from './Database';

/** The ids of the entity's findings that have held a redacted text, whether open or not. */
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

export async function markRedacted(
  { tx, entityRef }: EntityChange,
  id: string,
): Promise<void> {
  await tx('redacted_findings')
    .insert({ finding_id: id, entity_ref: entityRef })
    .onConflict('finding_id')
    .ignore();
  await tx('findings').where({ id }).update({ redacted: true });
}
