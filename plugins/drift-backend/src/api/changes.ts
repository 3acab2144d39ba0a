import { adoptLost } from '../features/adopt/adopting';
import type { AdoptServices } from '../features/adopt/propose';
import type { ChangeService } from '../features/changes/ChangeService';
import { changeTable } from '../features/changes/changeTable';
import { type RestoreServices, restoreEdit } from '../features/changes/restore';
import type { ExceptionService } from '../features/exceptions/ExceptionService';
import { OutsideScopeError, UnprocessableError } from '../model/errors';
import { type UserCredentials, actorOf } from '../services/access/credentials';
import type { EntityAuthorizer } from '../services/access/EntityAuthorizer';
import type { ChangePresenter } from '../services/ChangePresenter';
import { requireWritesAllowed } from '../services/writes/Writer';
import { writeExport } from '../util/exporting';
import type { Handlers } from './handlers';
import { writeRoutes } from './writeRoutes';

export function changeHandlers(
  {
    changes,
    exceptions,
  }: { changes: ChangeService; exceptions: ExceptionService },
  services: AdoptServices &
    RestoreServices & {
      authorizer: EntityAuthorizer;
      changePresenter: ChangePresenter;
    },
) {
  const { authorizer, changePresenter, database } = services;
  const write = writeRoutes(database);

  /** Refuses as the page does. Half a hotfix may be worse than none, so each field must pass. */
  async function admit(
    credentials: UserCredentials,
    id: string,
    action: 'restore' | 'adopt',
  ) {
    const edit = await authorizer.toLostEdit(credentials, id, action);
    const refusal = (await changePresenter.offer(credentials, edit))
      .map(change => change[`${action}Refusal`])
      .find(Boolean);
    if (refusal?.suggestedConfig) throw new OutsideScopeError(refusal);
    if (refusal) throw new UnprocessableError(refusal.message);
    return edit;
  }

  return {
    listChanges: ({ credentials, query }) => changes.list(credentials, query),

    exportChanges: {
      eventId: 'changes-export',
      async handle({ credentials, query: { format, ...filters }, response }) {
        const items = await changes.stream(credentials, filters);
        response.attachment(`drift-changes.${format}`);
        await writeExport(items, { format, table: changeTable }, response);
      },
    },

    getPeriodReport: ({ credentials, query }) =>
      changes.report(credentials, query),

    restoreChange: write<'restoreChange'>(
      'change-restore',
      async ({ credentials, path, body }) => {
        await requireWritesAllowed(database.knex);
        const edit = await admit(credentials, path.id, 'restore');
        const [{ entityRef, target }] = edit;
        return restoreEdit(services, edit, {
          actor: actorOf(credentials),
          expiresAt: body.expiresAt,
          breakGlass: () =>
            exceptions.request(credentials, {
              ...body,
              kind: 'pause',
              breakGlass: true,
              entityRef,
              target,
            }),
          revoke: (id, comment) =>
            exceptions.act(credentials, { id, action: 'revoke', comment }),
        });
      },
    ),

    adoptChange: write<'adoptChange'>(
      'change-adopt',
      async ({ credentials, path, body }) =>
        adoptLost(services, await admit(credentials, path.id, 'adopt'), {
          ...body,
          actor: actorOf(credentials),
        }),
    ),

    async dismissChange({ credentials, path }) {
      const edit = await authorizer.toLostEdit(credentials, path.id, 'dismiss');
      await changes.dismiss(edit, actorOf(credentials));
      return {};
    },
  } satisfies Partial<Handlers>;
}
