import type { Difference } from 'backstage-plugin-drift-common';
import { resourceKey } from 'backstage-plugin-drift-engine';
import type { EntityChange } from '../database/Database';
import {
  type HashedFinding,
  deleteFinding,
  readFindings,
  writeFinding,
} from '../database/findings';
import { appendToJournal } from '../database/journal';
import {
  type TargetResult,
  readTargets,
  writeCheck,
} from '../database/targets';
import { expireDue, resolveSettled } from '../exceptions/closing';
import { isUnseen } from './isUnseen';
import type { Outcome } from './outcome';

/** Stores a check, with a journal entry for each finding that it opens, changes or resolves. */
export async function recordOutcome(
  change: EntityChange,
  target: string,
  outcome: Outcome,
): Promise<void> {
  const { tx, entityRef } = change;
  const openExceptions = await expireDue(change);
  const last = (await readTargets(tx, [entityRef])).find(
    ({ name }) => name === target,
  )?.result;
  const stored = new Map<string, HashedFinding>(
    (await readFindings(tx, [entityRef])).map(finding => [finding.id, finding]),
  );
  const result = 'result' in outcome ? outcome.result : undefined;
  // Argo CD and Flux also render from settings of their own, which the commit does not pin.
  const wasMatched =
    result?.revision !== undefined &&
    !result.deployer &&
    result.revision === last?.deployedRevision;

  for (const finding of outcome.findings) {
    await recordFinding(
      change,
      stored.get(finding.id),
      wasMatched ? asLiveEdit(finding) : finding,
    );
  }
  change.announce();
  if ('problem' in outcome) {
    // What could not be seen is not resolved.
    await writeCheck(change, target, outcome);
    return;
  }

  const ids = new Set(outcome.findings.map(({ id }) => id));
  for (const finding of stored.values()) {
    if (
      finding.target !== target ||
      isUnseen(finding.difference, outcome.result)
    ) {
      ids.add(finding.id);
    } else if (!ids.has(finding.id)) {
      await deleteFinding(change, finding.id);
      const comment = whyLeftOut(finding.difference, outcome.result);
      await appendToJournal(change, {
        type: 'finding.resolved',
        findings: [finding],
        comment,
      });
    }
  }
  await resolveSettled(change, openExceptions, ids);
  const matched = outcome.result.inSync
    ? outcome.result.revision
    : last?.deployedRevision;
  const deployedRevision = outcome.result.deployedRevision ?? matched;
  await writeCheck(change, target, {
    result: { ...outcome.result, deployedRevision },
  });
}

/** The cluster has matched this very commit, so whatever differs was changed there. */
function asLiveEdit(finding: HashedFinding): HashedFinding {
  const { difference } = finding;
  return difference.cause === 'unknown'
    ? { ...finding, difference: { ...difference, cause: 'live-edit' } }
    : finding;
}

async function recordFinding(
  change: EntityChange,
  before: HashedFinding | undefined,
  finding: HashedFinding,
): Promise<void> {
  const values = ({ liveHash, difference }: HashedFinding) =>
    JSON.stringify([liveHash, difference.type, difference.desired]);
  if (!before || values(before) !== values(finding)) {
    await writeFinding(change, finding);
    await appendToJournal(change, {
      type: before ? 'finding.changed' : 'finding.opened',
      findings: [finding],
    });
    return;
  }
  // A manager's time moves with each of its writes to the object; the first seen is this field's.
  const { cause, manager, writtenAt } = before.difference;
  const isSameWriter =
    manager === finding.difference.manager && cause !== 'unknown';
  const difference = isSameWriter
    ? { ...finding.difference, cause, writtenAt }
    : finding.difference;
  if (JSON.stringify(difference) !== JSON.stringify(before.difference))
    await writeFinding(change, { ...finding, difference });
}

/** Says so when a finding ends because it is no longer looked at. */
function whyLeftOut(
  { resource, field }: Difference,
  { ignored, notCompared }: TargetResult,
): string | undefined {
  const covering = [...ignored, ...notCompared].find(
    item =>
      resourceKey(item.resource) === resourceKey(resource) &&
      (item.field ?? field) === field,
  );
  return covering && `No longer compared: ${covering.reason}`;
}
