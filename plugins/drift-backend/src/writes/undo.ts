import { ConflictError, NotFoundError } from '@backstage/errors';
import { prepareUndo } from 'backstage-plugin-drift-engine';
import type { Core } from '../Core';
import { moveWrite, readSnapshot, readWrites } from '../database/writes';
import { selfHealOf } from '../healing/settings';
import { type UserCredentials, actorOf } from '../http/callers';
import { admitToEntity, undoActionFor } from './admission';
import { OutsideScopeError, UnprocessableError } from './errors';
import { readSituation, requireKnownTarget } from './situation';
import { UNDOABLE, requireWritesAllowed } from './Writer';

/** Puts back what a revert, a heal or a deployment replaced. */
export async function undoWrite(
  core: Core,
  credentials: UserCredentials,
  id: string,
): Promise<{ writeId: string }> {
  const { clusters, database, settings, snapshots, writer } = core;
  const { knex } = database;
  const missing = new NotFoundError('There is no write with this id');
  const [earlier] = /^[0-9a-f-]{36}$/.test(id)
    ? await readWrites(knex, { ids: [id] })
    : [];
  if (!earlier) throw missing;
  const { entityRef, resource, cluster = '' } = earlier;
  await admitToEntity(
    core,
    credentials,
    entityRef,
    undoActionFor(earlier),
    missing,
  );
  await requireWritesAllowed(knex);
  if (earlier.state !== 'undoable')
    throw new ConflictError('This write is undone already, or cannot be');

  const situation = await readSituation(knex, settings, entityRef);
  const target = requireKnownTarget(situation, earlier.target);
  if (target.cluster !== cluster)
    throw new ConflictError('The target has moved to another cluster since');
  const refusal = target.grant.toObject(resource);
  if (refusal) throw new OutsideScopeError(refusal);
  const { mode } = selfHealOf(settings.selfHeal, entityRef, target, resource);
  if (mode === 'heal' && !target.pause && !target.deployer)
    throw new UnprocessableError(
      'Self-heal would revert this again. Pause the target first.',
    );
  const snapshot = snapshots.open(id, await readSnapshot(knex, id));
  if (!snapshot?.type)
    throw new UnprocessableError(
      'The snapshot was stored under another drift.writes.snapshotKey',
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
      actor: actorOf(credentials),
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
