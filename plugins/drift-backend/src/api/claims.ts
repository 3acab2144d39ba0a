import { driftClaimDecidePermission } from 'backstage-plugin-drift-common';
import type { Database } from '../database/Database';
import { decideClaim, listClaims } from '../features/claims/deciding';
import type { Access } from '../services/access/Access';
import { actorOf } from '../services/access/credentials';
import { pageOf } from '../util/lists';
import type { Rechecks } from '../watch/rechecks';
import type { AuditedHandler, Handlers } from './handlers';

export function claimHandlers({
  access,
  database,
  rechecks,
}: {
  access: Access;
  database: Database;
  rechecks: Rechecks;
}) {
  const decide = (
    actionType: string,
    state: 'confirmed' | 'refused',
  ): AuditedHandler<'confirmClaim' | 'refuseClaim'> => ({
    eventId: 'claim-decide',
    describeRequest: ({ params }) => ({ actionType, claimId: params.id }),
    async handle({ credentials, path: { id }, body }) {
      await access.requireAdmin(credentials, driftClaimDecidePermission);
      const claim = await decideClaim(database, {
        id,
        state,
        comment: body.comment || undefined,
        actor: actorOf(credentials),
      });
      await rechecks.send({ entityRef: claim.entityRef });
      return claim;
    },
  });
  return {
    async listClaims({ credentials, query }) {
      await access.requireAdmin(credentials, driftClaimDecidePermission);
      return pageOf(await listClaims(database.knex, query.state), query);
    },
    confirmClaim: decide('confirm', 'confirmed'),
    refuseClaim: decide('refuse', 'refused'),
  } satisfies Partial<Handlers>;
}
