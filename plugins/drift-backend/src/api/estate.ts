import type { AuthService } from '@backstage/backend-plugin-api';
import {
  driftStrayDecidePermission,
  driftUnassignedReadPermission,
} from 'backstage-plugin-drift-common';
import { adoptFindings } from '../features/adopt/adopting';
import type { AdoptServices } from '../features/adopt/propose';
import type { DeploymentService } from '../features/discovery/DeploymentService';
import { acceptStray, assignStray } from '../features/strays/deciding';
import type { StrayService } from '../features/strays/StrayService';
import { asFindingOf } from '../features/strays/importing';
import type { Access } from '../services/access/Access';
import { actorOf } from '../services/access/credentials';
import type { EntityAuthorizer } from '../services/access/EntityAuthorizer';
import type { Handlers } from './handlers';
import { rethrowForRoute } from './errors';
import { writeRoutes } from './writeRoutes';

export function estateHandlers(
  {
    deployments,
    strays,
  }: { deployments: DeploymentService; strays: StrayService },
  services: AdoptServices & {
    access: Access;
    auth: AuthService;
    authorizer: EntityAuthorizer;
  },
) {
  const { access, auth, authorizer, database } = services;
  return {
    listDeployments: ({ credentials, query }) =>
      deployments.list(credentials, query),

    async listDiscoveredEntities({ credentials }) {
      const isCatalog =
        auth.isPrincipal(credentials, 'service') &&
        credentials.principal.subject === 'plugin:catalog';
      if (!isCatalog)
        await access.requireAdmin(credentials, driftUnassignedReadPermission);
      return { items: await deployments.entities() };
    },

    async listUnassigned({ credentials, query }) {
      await access.requireAdmin(credentials, driftUnassignedReadPermission);
      return strays.list(credentials, query, ({ team }) => !team);
    },

    listStrays: ({ credentials, query }) => strays.list(credentials, query),

    getStrayManifest: ({ credentials, path }) =>
      strays.manifest(credentials, path.id).catch(rethrowForRoute),

    assignStray: {
      eventId: 'stray-assign',
      async handle({ credentials, path, body }) {
        await access.requireAdmin(credentials, driftStrayDecidePermission);
        const actor = actorOf(credentials);
        return assignStray(services, path.id, { ...body, actor });
      },
    },

    acceptStray: {
      eventId: 'stray-accept',
      async handle({ credentials, path, body }) {
        await access.requireAdmin(credentials, driftStrayDecidePermission);
        const actor = actorOf(credentials);
        return acceptStray(services, path.id, { ...body, actor });
      },
    },

    importStray: writeRoutes(database)<'importStray'>(
      'finding-adopt',
      async ({ credentials, path, body: { entityRef, target, dryRun } }) => {
        const stray = await strays.require(credentials, path.id);
        await authorizer.toEntity(credentials, entityRef, 'adopt');
        const finding = await asFindingOf(database.knex, stray, {
          entityRef,
          target,
        });
        return adoptFindings(services, finding, {
          dryRun,
          actor: actorOf(credentials),
        });
      },
    ),
  } satisfies Partial<Handlers>;
}
