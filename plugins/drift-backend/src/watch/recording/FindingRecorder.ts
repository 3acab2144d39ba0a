import type { EntityChange } from '../../database/Database';
import {
  amendFinding,
  deleteFinding,
  writeFinding,
} from '../../database/findings';
import { appendToJournal } from '../../database/journal';
import { readRedactedIds } from '../../database/redactedFindings';
import { redactRows } from '../../database/redactRows';
import { maskingAs, withAllRedacted } from '../../model/access/redactor';
import type { HashedFinding, StoredFinding } from '../../model/finding';
import { withCause } from '../../model/history/cause';
import { isNewlyMasked, newsOf } from '../../model/history/reconcile';
import {
  type Circumstances,
  explainChange,
  explainResolution,
} from '../../model/history/resolution';
import { isSameRevision } from '../../model/history/revisions';
import type { FindingJournal } from './FindingJournal';

/** Stores the findings of one check, and journals what is new about each. */
export class FindingRecorder {
  readonly stored: Map<string, StoredFinding>;
  private redactedIds?: Set<string>;

  constructor(
    private readonly change: EntityChange,
    private readonly journal: FindingJournal,
    stored: StoredFinding[],
    private readonly circumstances: Circumstances,
  ) {
    this.stored = new Map(stored.map(finding => [finding.id, finding]));
  }

  async record(seen: HashedFinding): Promise<void> {
    const { change, circumstances } = this;
    const before = this.stored.get(seen.id);
    const explained = withCause(seen, before, circumstances);
    const redacted = before?.redacted ?? (await this.wasRedacted(seen));
    const difference = redacted
      ? withAllRedacted(explained)
      : change.redact(explained);
    const finding = { ...seen, difference };
    const news = newsOf(finding, before, circumstances);
    if (before && isNewlyMasked(finding, before))
      await redactRows(change, maskingAs(before.difference, difference));
    if (news === 'description') await amendFinding(change, finding);
    if (news === 'none' || news === 'description') return;

    const entry = {
      ...this.place(),
      type: before ? ('finding.changed' as const) : ('finding.opened' as const),
      findings: [finding],
      firstCheck: circumstances.before?.resultAt ? undefined : true,
    };
    if (news === 'desired') {
      // Whoever wrote the live value is still the one to name.
      await amendFinding(change, finding);
      const { result, before: last } = circumstances;
      const comment =
        result?.deployer && isSameRevision(result, last?.result)
          ? `The settings of ${result.deployer.object} have changed`
          : 'Git has changed';
      await appendToJournal(change, { ...entry, comment });
    } else {
      const ending =
        before &&
        (circumstances.ownWrites.endingOf(before) ??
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
      changedAt: before && news === 'desired' ? before.changedAt : change.now,
    });
  }

  async resolve(finding: StoredFinding): Promise<void> {
    const { id, target, liveHash, difference, firstSeenAt } = finding;
    await deleteFinding(this.change, id);
    await this.journal.resolved({
      ...this.place(),
      ...(this.circumstances.ownWrites.endingOf(finding) ??
        explainResolution(finding, this.circumstances)),
      type: 'finding.resolved',
      findings: [{ id, target, liveHash, difference }],
      firstSeenAt,
    });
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
}
