import type { Difference } from 'backstage-plugin-drift-common';
import { isDeepStrictEqual } from 'node:util';
import type { EntityChange } from '../database/Database';
import {
  type HashedFinding,
  type StoredFinding,
  amendFinding,
  deleteFinding,
  writeFinding,
} from '../database/findings';
import { appendToJournal } from '../database/journal';
import { readRedactedIds } from '../database/redactedFindings';
import { redactRows } from '../database/redactRows';
import type { OwnWrites } from '../history/OwnWrites';
import type { FindingJournal } from '../history/recurrence';
import {
  type Circumstances,
  explainChange,
  explainResolution,
  isDeployed,
} from '../history/resolution';
import { maskingAs, withAllRedacted } from '../redactor';

/** Stores the findings of one check, and journals what is new about each. */
export class FindingRecorder {
  readonly stored: Map<string, StoredFinding>;
  private redactedIds?: Set<string>;

  constructor(
    private readonly change: EntityChange,
    private readonly journal: FindingJournal,
    private readonly ownWrites: OwnWrites,
    stored: StoredFinding[],
    private readonly circumstances: Circumstances,
  ) {
    this.stored = new Map(stored.map(finding => [finding.id, finding]));
  }

  async record(seen: HashedFinding): Promise<void> {
    const { change, circumstances } = this;
    const before = this.stored.get(seen.id);
    const explained = this.withCause(seen, before);
    const redacted = before?.redacted ?? (await this.wasRedacted(seen));
    const difference = redacted
      ? withAllRedacted(explained)
      : change.redact(explained);
    const finding = { ...seen, difference };
    const isSameLive = before?.liveHash === finding.liveHash;
    const isSameDesired =
      before && this.wantsSame(before.difference, difference);
    if (
      isSameLive &&
      difference.masked &&
      !isDeepStrictEqual(before.difference.live, difference.live)
    )
      await redactRows(change, maskingAs(before.difference, difference));
    if (before && isSameLive && isSameDesired) {
      if (JSON.stringify(difference) !== JSON.stringify(before.difference))
        await amendFinding(change, finding);
      return;
    }

    const entry = {
      ...this.place(),
      type: before ? ('finding.changed' as const) : ('finding.opened' as const),
      findings: [finding],
      firstCheck: circumstances.before?.resultAt ? undefined : true,
    };
    if (isSameLive) {
      // Whoever wrote the live value is still the one to name.
      await amendFinding(change, finding);
      await appendToJournal(change, { ...entry, comment: 'Git has changed' });
    } else {
      const ending =
        before &&
        (this.ownWrites.endingOf(before) ??
          explainChange(before, circumstances));
      const entryId = await this.journal.appeared({ ...entry, ...ending });
      await writeFinding(change, { ...finding, redacted }, entryId);
    }
    this.stored.set(finding.id, {
      entityRef: change.entityRef,
      firstSeenAt: change.now,
      redacted,
      ...before,
      ...finding,
      changedAt: isSameLive ? before.changedAt : change.now,
    });
  }

  async resolve(finding: StoredFinding): Promise<void> {
    const { id, target, liveHash, difference, firstSeenAt } = finding;
    await deleteFinding(this.change, id);
    await this.journal.resolved({
      ...this.place(),
      ...(this.ownWrites.endingOf(finding) ??
        explainResolution(finding, this.circumstances)),
      type: 'finding.resolved',
      findings: [{ id, target, liveHash, difference }],
      firstSeenAt,
    });
  }

  /** What is hidden can change while the source does not, as when a Secret appears. */
  private wantsSame(was: Difference, is: Difference): boolean {
    const { before, result } = this.circumstances;
    return (
      was.type === is.type &&
      (JSON.stringify(was.desired) === JSON.stringify(is.desired) ||
        (Boolean(was.masked || is.masked) &&
          result?.revision === before?.result?.revision))
    );
  }

  private async wasRedacted({ id }: HashedFinding): Promise<boolean> {
    this.redactedIds ??= await readRedactedIds(this.change);
    return this.redactedIds.has(id);
  }

  private place() {
    const { before, result } = this.circumstances;
    return {
      cluster: before?.description.cluster,
      revision: result?.revision,
      previousCheckAt: before?.resultAt,
    };
  }

  /** Adds what earlier checks know about how the difference came to be. */
  private withCause(
    { difference, liveHash }: HashedFinding,
    stored: StoredFinding | undefined,
  ): Difference {
    const { before, result, trace } = this.circumstances;
    const was = stored?.difference;
    const isSameLive = stored?.liveHash === liveHash;
    // The deployment of one commit may leave the next one still waiting.
    if (
      was?.cause === 'git-change' &&
      (isSameLive || isDeployed(difference, trace))
    )
      return {
        ...difference,
        cause: was.cause,
        commit: was.commit ?? difference.commit,
      };
    // A manager's time moves with each of its writes to the object; the first seen is this field's.
    if (
      was &&
      isSameLive &&
      was.manager === difference.manager &&
      was.cause !== 'unknown'
    )
      return { ...difference, cause: was.cause, writtenAt: was.writtenAt };
    if (difference.cause !== 'unknown' || isSameLive) return difference;
    if (difference.path.length && this.ownWrites.leftBehind(difference))
      return { ...difference, cause: 'git-change' };
    // Argo CD and Flux also render from settings of their own, which the commit does not pin.
    const isSourceUnchanged =
      result?.revision !== undefined &&
      result.revision === before?.result?.revision &&
      !result.deployer;
    // A deployment tool's write may be a release that Git has and the last poll had not.
    const mayBeRelease =
      isDeployed(difference, trace) &&
      result?.revision !== before?.result?.deployedRevision;
    return isSourceUnchanged && !mayBeRelease
      ? { ...difference, cause: 'live-edit' }
      : difference;
  }
}
