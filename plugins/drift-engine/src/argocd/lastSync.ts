import type { LastSync } from 'backstage-plugin-drift-common/model';
import { hideIn } from '../credentials/findCredentials';
import { TargetSecrets } from '../credentials/TargetSecrets';
import { type Json, get, getList, getString } from '../model/json';
import type { DesiredState } from '../sources/desiredState';

const LONGEST_MESSAGE = 1000;
const MOST_FAILURES_NAMED = 3;

const hasFailed = (task: Json) =>
  get(task, 'status') === 'SyncFailed' ||
  /^(Failed|Error)$/.test(getString(task, 'hookPhase') ?? '');

const nameOf = (task: Json) =>
  [get(task, 'hookType'), get(task, 'kind'), get(task, 'name')]
    .filter(Boolean)
    .join(' ');

function messageOf(state: Json): string {
  const failed = getList(state, 'syncResult', 'resources').filter(hasFailed);
  // A refusal may quote the patch, with live values that nothing here could recognise.
  const secret = failed.find(task => get(task, 'kind') === 'Secret');
  if (secret) return `${nameOf(secret)} failed. Argo CD's own page says why.`;
  if (!failed.length) return getString(state, 'message') ?? '';
  return failed
    .slice(0, MOST_FAILURES_NAMED)
    .map(task => `${nameOf(task)}: ${getString(task, 'message') ?? 'failed'}`)
    .join('; ');
}

/**
 * An Application's last operation, with the credentials in its message hidden.
 *
 * @public
 */
export function describeLastSync(
  application: Json,
  desired: DesiredState,
): LastSync | undefined {
  const state = get(application, 'status', 'operationState');
  const phase = getString(state, 'phase');
  const at = getString(state, 'finishedAt') ?? getString(state, 'startedAt');
  if (!state || !phase || !at) return undefined;
  const asker = get(state, 'operation', 'initiatedBy');
  const known = new TargetSecrets().learn(desired, []);
  return {
    phase,
    message: hideIn(messageOf(state), known).slice(0, LONGEST_MESSAGE),
    at,
    by: get(asker, 'automated') ? 'auto-sync' : getString(asker, 'username'),
  };
}
