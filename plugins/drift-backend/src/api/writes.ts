import {
  type Adoption,
  type SyncRequest,
  type SyncResult,
  driftWritesStopPermission,
} from 'backstage-plugin-drift-common';
import type { Database } from '../database/Database';
import { readSwitch } from '../database/writes';
import { setWriteSwitch } from '../features/revert/emergencySwitch';
import type { TargetWrites } from '../features/revert/TargetWrites';
import type { StoredFinding } from '../model/finding';
import type { StoredWrite } from '../model/write';
import type { Access } from '../services/access/Access';
import { actorOf } from '../services/access/credentials';
import type { EntityAuthorizer } from '../services/access/EntityAuthorizer';
import type { Handlers } from './handlers';
import { writeRoutes } from './writeRoutes';

export interface WriteFeatures {
  targetWrites: TargetWrites;
  adopt(
    findings: StoredFinding | StoredFinding[],
    request: { dryRun?: boolean; actor: string },
  ): Promise<Adoption>;
  sync(
    act: { entityRef: string; actor: string },
    request: SyncRequest,
  ): Promise<SyncResult>;
  undo(earlier: StoredWrite, actor: string): Promise<{ writeId: string }>;
}

export function writeHandlers(
  features: WriteFeatures,
  {
    access,
    authorizer,
    database,
  }: { access: Access; authorizer: EntityAuthorizer; database: Database },
) {
  const { adopt, sync, targetWrites, undo } = features;
  const write = writeRoutes(database);
  const setSwitch = (eventId: string, stops: boolean) =>
    write<'stopWrites' | 'allowWrites'>(
      eventId,
      async ({ credentials, body: { reason } }) => {
        await access.requireAdmin(credentials, driftWritesStopPermission);
        return setWriteSwitch(database, {
          stops,
          reason,
          by: actorOf(credentials),
        });
      },
    );

  return {
    revertFinding: write<'revertFinding'>(
      'finding-revert',
      async ({ credentials, path, body }) => {
        const only = await authorizer.toFinding(credentials, path.id, 'revert');
        const { entityRef, target } = only;
        return targetWrites.run(
          {
            type: 'write.reverted',
            actor: actorOf(credentials),
            entityRef,
            only,
          },
          { ...body, target },
        );
      },
    ),

    revertTarget: write<'revertTarget'>(
      'target-revert',
      async ({ credentials, path: { entityRef }, body }) => {
        await authorizer.toEntity(credentials, entityRef, 'revert');
        return targetWrites.run(
          { type: 'write.reverted', actor: actorOf(credentials), entityRef },
          body,
        );
      },
    ),

    deployTarget: write<'deployTarget'>(
      'target-deploy',
      async ({ credentials, path: { entityRef }, body }) => {
        await authorizer.toEntity(credentials, entityRef, 'deploy');
        return targetWrites.run(
          { type: 'write.deployed', actor: actorOf(credentials), entityRef },
          body,
        );
      },
    ),

    undoWrite: write<'undoWrite'>('write-undo', async ({ credentials, path }) =>
      undo(await authorizer.toUndo(credentials, path.id), actorOf(credentials)),
    ),

    syncTarget: write<'syncTarget'>(
      'target-sync',
      async ({ credentials, path: { entityRef }, body }) => {
        await authorizer.toEntity(credentials, entityRef, 'sync');
        return sync({ entityRef, actor: actorOf(credentials) }, body);
      },
    ),

    adoptFinding: write<'adoptFinding'>(
      'finding-adopt',
      async ({ credentials, path, body }) =>
        adopt(await authorizer.toFinding(credentials, path.id, 'adopt'), {
          ...body,
          actor: actorOf(credentials),
        }),
    ),

    adoptFindings: write<'adoptFindings'>(
      'finding-adopt',
      async ({
        credentials,
        path: { entityRef },
        body: { findingIds, dryRun },
      }) =>
        adopt(
          await authorizer.toFindings(
            credentials,
            { entityRef, findingIds },
            'adopt',
          ),
          {
            dryRun,
            actor: actorOf(credentials),
          },
        ),
    ),

    getWriteSwitch: () => readSwitch(database.knex),
    stopWrites: setSwitch('writes-stop', true),
    allowWrites: setSwitch('writes-allow', false),
  } satisfies Partial<Handlers>;
}
