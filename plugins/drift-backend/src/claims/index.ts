import { driftClaimDecidePermission } from 'backstage-plugin-drift-common';
import type express from 'express';
import Router from 'express-promise-router';
import { z } from 'zod';
import type { Core } from '../Core';
import { actorOf } from '../http/callers';
import { jsonBody } from '../http/readBody';
import { anyOf, offsetQuery, pageOf, parse, text } from '../http/requests';
import { decideClaim, listClaims } from './deciding';
import type { Rechecks } from '../refresh';

const claimsQuery = offsetQuery.extend({
  state: anyOf(z.enum(['waiting', 'confirmed', 'refused'])),
});
const decisionBody = z.object({ comment: text.optional() });
const DECISIONS = { confirm: 'confirmed', refuse: 'refused' } as const;

export function startClaims(
  { access, callers, database }: Pick<Core, 'access' | 'callers' | 'database'>,
  rechecks: Rechecks,
): express.Router {
  const router = Router();
  router.get('/claims', async (request, response) => {
    await access.requireAdmin(
      await callers.anyone(request),
      driftClaimDecidePermission,
    );
    const query = parse(claimsQuery, request.query);
    response.json(pageOf(await listClaims(database.knex, query.state), query));
  });
  for (const [action, state] of Object.entries(DECISIONS))
    router.post(
      `/claims/:id/${action}`,
      jsonBody,
      async (request, response) => {
        const { id } = request.params;
        const event = {
          eventId: 'claim-decide',
          meta: { actionType: action, claimId: id },
        };
        const claim = await callers.audited(request, event, async () => {
          const credentials = await callers.person(request);
          await access.requireAdmin(credentials, driftClaimDecidePermission);
          const comment =
            parse(decisionBody, request.body).comment || undefined;
          return decideClaim(database, {
            id,
            state,
            comment,
            actor: actorOf(credentials),
          });
        });
        await rechecks.send({ entityRef: claim.entityRef });
        response.json(claim);
      },
    );
  return router;
}
