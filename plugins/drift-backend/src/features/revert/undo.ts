import { ConflictError } from '@backstage/errors';
import { prepareUndo } from 'backstage-plugin-drift-engine';
import type { Database } from '../../database/Database';
import { readCurrentEntity } from '../../database/states';
import { moveWrite, readSnapshot } from '../../database/writes';
import { OutsideScopeError, UnprocessableError } from '../../model/errors';
import { selfHealOf } from '../../model/healing/settings';
import type { Settings } from '../../model/settings';
import { requireKnownTarget } from '../../model/status/currentEntity';
import type { StoredWrite } from '../../model/write';
import { UNDOABLE } from '../../model/write';
import {
  type DeployerServices,
  requireOpen,
} from '../../services/writes/deployerWrites';
import type { Snapshots } from '../../services/writes/Snapshots';
import type { Writer } from '../../services/writes/Writer';
import { requireWritesAllowed } from '../../services/writes/Writer';

export interface UndoServices extends DeployerServices {
  database: Database;
  settings: Settings;
  snapshots: Snapshots;
  writer: Writer;
}

/** Puts back what a revert, a heal or a deployment replaced. */
export async function undoWrite(
  services: UndoServices,
  earlier: StoredWrite,
  actor: string,
): Promise<{ writeId: string }> {
  const { clusters, database, settings, snapshots, writer } = services;
  const { knex } = database;
  const { id, entityRef, resource, cluster = '' } = earlier;
  await requireWritesAllowed(knex);
  if (earlier.state !== 'undoable')
    throw new ConflictError('This write is undone already, or cannot be');

  const entity = await readCurrentEntity(knex, settings, entityRef);
  const target = requireKnownTarget(entity, earlier.target);
  if (target.cluster !== cluster)
    throw new ConflictError('The target has moved to another cluster since');
  const refusal = target.grant.toObject(resource);
  if (refusal) throw new OutsideScopeError(refusal);
  await requireOpen(services, target.deployer?.resource);
  const { mode } = selfHealOf(settings.selfHeal, entityRef, target, resource);
  if (mode === 'heal' && !target.pause && !target.deployer)
    throw new UnprocessableError(
      'Self-heal would revert this again. Pause the target first.',
    );
  const snapshot = snapshots.open(id, await readSnapshot(knex, id));
  if (!snapshot?.type)
    throw new UnprocessableError(
      'The snapshot cannot be read, as an admin has changed the key that encrypts it',
    );

  const write = await prepareUndo(clusters.get(cluster).client, {
    ...snapshot,
    resource,
    type: snapshot.type,
  });
  const writeId = await writer.write(
    {
      entityRef,
      target: target.name,
      cluster,
      type: 'write.undone',
      actor,
      comment: `Undoes ${UNDOABLE[earlier.type]} of ${earlier.at.slice(0, 19).replace('T', ' ')} UTC`,
      refusal,
    },
    write,
  );
  await database.change(entityRef, async change => {
    await moveWrite(change, id, { from: 'undoable', to: 'final' });
    change.announce();
  });
  return { writeId };
}
