import type { StoredWrite } from '../write';
import type { CallerRules } from './CallerRules';

/** The permission that each takes, and its wording. */
const ACTIONS = {
  revert: ['revert', 'revert a change, or undo that'],
  restore: ['revert', 'restore a lost hotfix'],
  deploy: ['deploy', 'deploy a commit, or undo that'],
  adopt: ['adopt', 'adopt a change into Git'],
  sync: ['sync', 'ask for a sync'],
  note: ['note', 'record a note'],
  dismiss: ['note', 'dismiss a lost hotfix'],
} as const;

export type Action = keyof typeof ACTIONS;

export function actionRefusal(rules: CallerRules, action: Action) {
  const [permission, wording] = ACTIONS[action];
  return rules.ownersRefusal(permission, wording);
}

/** Undoing a deployment is a rollback, so it takes the same right. */
export const undoActionFor = ({ type }: StoredWrite): Action =>
  type === 'write.deployed' ? 'deploy' : 'revert';
