import type { StoredWrite } from '../write';
import type { CallerRules } from './CallerRules';

const ACTIONS = {
  revert: 'revert a change, or undo that',
  deploy: 'deploy a commit, or undo that',
  adopt: 'adopt a change into Git',
  sync: 'ask for a sync',
  note: 'record a note',
};

export type Action = keyof typeof ACTIONS;

export const actionRefusal = (rules: CallerRules, action: Action) =>
  rules.ownersRefusal(action, ACTIONS[action]);

/** Undoing a deployment is a rollback, so it takes the same right. */
export const undoActionFor = ({ type }: StoredWrite): Action =>
  type === 'write.deployed' ? 'deploy' : 'revert';
