import { NotAllowedError, NotFoundError } from '@backstage/errors';
import { driftStatusReadPermission } from 'backstage-plugin-drift-common';
import type { Core } from '../Core';
import {
  type StoredFinding,
  readEntityOfFinding,
  readFindings,
} from '../database/findings';
import type { StoredWrite } from '../database/writes';
import type { ExceptionRules } from '../exceptions/rules';
import type { UserCredentials } from '../http/callers';

const ACTIONS = {
  revert: 'revert a change, or undo that',
  deploy: 'deploy a commit, or undo that',
  adopt: 'adopt a change into Git',
  sync: 'ask for a sync',
  note: 'record a note',
};

type Action = keyof typeof ACTIONS;

/** Undoing a deployment is a rollback, so it takes the same right. */
export const undoActionFor = ({ type }: StoredWrite): Action =>
  type === 'write.deployed' ? 'deploy' : 'revert';

export const actionRefusal = (rules: ExceptionRules, action: Action) =>
  rules.ownersRefusal(action, ACTIONS[action]);

/** `hidden` is for a caller who has not named the entity. */
export async function admitToEntity(
  { access, rulebook }: Core,
  credentials: UserCredentials,
  entityRef: string,
  action: Action,
  hidden?: NotFoundError,
): Promise<void> {
  const entity = await access.entity(
    credentials,
    entityRef,
    driftStatusReadPermission,
    hidden,
  );
  const rules = await rulebook.forEntity(credentials, entity);
  const refusal = actionRefusal(rules, action);
  if (refusal) throw new NotAllowedError(refusal);
}

export const noSuchFinding = () =>
  new NotFoundError('There is no finding with this id');

/** Gives the entity that has, or lately had, the finding. */
export async function admitToEntityOf(
  core: Core,
  credentials: UserCredentials,
  findingId: string,
  action: Action,
): Promise<string> {
  const entityRef = await readEntityOfFinding(core.database.knex, findingId);
  if (!entityRef) throw noSuchFinding();
  await admitToEntity(core, credentials, entityRef, action, noSuchFinding());
  return entityRef;
}

export async function admitToFinding(
  core: Core,
  credentials: UserCredentials,
  findingId: string,
  action: Action,
): Promise<StoredFinding> {
  const entityRef = await admitToEntityOf(core, credentials, findingId, action);
  const findings = await readFindings(core.database.knex, [entityRef]);
  const finding = findings.find(({ id }) => id === findingId);
  if (!finding) throw new NotFoundError('The finding has been resolved');
  return finding;
}
