import type {
  EntityStatus,
  Refusal,
  RevertResult,
} from 'backstage-plugin-drift-common';
import { count, fieldLabel, resourceLabel, shortRef } from './text';

/** Why a write to the cluster cannot be made now. The emergency switch outranks any other reason. */
export function writeRefusal(
  { writesStopped }: EntityStatus,
  refusal?: Refusal,
): Refusal | undefined {
  if (!writesStopped) return refusal;
  const { by, reason } = writesStopped;
  return { message: `All writing was stopped by ${shortRef(by)}: ${reason}` };
}

/** Names what the preview promised but was left, since a write can fail halfway. */
export function describeWrites(
  done: 'Reverted' | 'Deployed',
  { steps, skipped }: RevertResult,
  promised: RevertResult['steps'],
): string {
  const ids = new Set(
    promised.flatMap(({ findings }) => findings.map(({ id }) => id)),
  );
  const failed = skipped.filter(({ finding }) => ids.has(finding.id));
  const subject =
    steps.length === 1
      ? resourceLabel(steps[0].resource)
      : count(steps.length, 'object');
  const verb = steps.every(({ action }) => action === 'delete')
    ? 'Deleted'
    : done;
  return [
    steps.length > 0
      ? `${verb} ${subject}. The journal offers Undo.`
      : `Nothing was ${done.toLowerCase()}.`,
    ...failed.map(
      ({ finding, reason }) =>
        `Not ${done.toLowerCase()}: ${fieldLabel(finding)}: ${reason}`,
    ),
  ].join('\n');
}
