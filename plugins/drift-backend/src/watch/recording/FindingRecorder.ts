import { isDeepStrictEqual } from 'node:util';
import { writeAttribution } from '../../database/auditedWrites';
import { deleteChange, readLatestChange } from '../../database/changes';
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
import {
  type StoredChange,
  mayBeChange,
  wasRelease,
} from '../../model/changes/change';
import type { HashedFinding, StoredFinding } from '../../model/finding';
import { withCause } from '../../model/history/cause';
import { isNewlyMasked, newsOf } from '../../model/history/reconcile';
import {
  type Circumstances,
  explainChange,
  explainResolution,
} from '../../model/history/resolution';
import { isSameRevision } from '../../model/history/revisions';
import { amendChange, beginChange, endChange } from './changeRecords';
import type { FindingJournal } from './FindingJournal';

const MOVED_AWAY = {
  resolution: 'not-compared',
  comment: 'The target has moved to another cluster',
} as const;

type Context = Circumstances & {
  isHandedOver(finding: HashedFinding): boolean;
};

/** Stores the findings of one check, with the changes that they begin and end, and journals what is new. */
export class FindingRecorder {
  readonly stored: Map<string, StoredFinding>;
  private redactedIds?: Set<string>;

  constructor(
    private readonly change: EntityChange,
    private readonly journal: FindingJournal,
    stored: StoredFinding[],
    private readonly circumstances: Context,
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
    const finding = { ...seen, difference, redacted };
    const news = newsOf(finding, before, circumstances);
    if (before && isNewlyMasked(finding, before))
      await redactRows(change, maskingAs(before.difference, difference));
    if (news === 'none') return;

    if (news === 'live') await this.recordNewValue(finding, before);
    else {
      // Whoever wrote the live value is still the one to name.
      await amendFinding(change, finding);
      await amendChange(change, finding);
    }
    if (news === 'desired') await this.recordNewDesire(finding);
    this.stored.set(finding.id, {
      entityRef: change.entityRef,
      firstSeenAt: change.now,
      ...before,
      ...finding,
      changedAt: before && news !== 'live' ? before.changedAt : change.now,
    });
  }

  async resolve(finding: StoredFinding): Promise<void> {
    const { change, circumstances } = this;
    const { id, target, liveHash, difference, firstSeenAt } = finding;
    const latest = await readLatestChange(change.tx, { findingId: id });
    const open = latest?.endedAt ? undefined : latest;
    const place = this.place();
    const ending =
      open?.cluster && open.cluster !== place.cluster
        ? MOVED_AWAY
        : explainResolution(finding, circumstances);
    const isRetracted = open && wasRelease(open, ending);
    await deleteFinding(change, id);
    const entryId = await this.journal.resolved(
      {
        ...place,
        ...ending,
        type: 'finding.resolved',
        findings: [{ id, target, liveHash, difference }],
        firstSeenAt,
      },
      { isChange: Boolean(open && !isRetracted), isRetracted },
    );
    if (isRetracted) await deleteChange(change, open.id);
    else if (open) await endChange(change, open, ending, { ...place, entryId });
  }

  private async recordNewValue(
    finding: HashedFinding & { redacted: boolean },
    before: StoredFinding | undefined,
  ): Promise<void> {
    const { change, circumstances } = this;
    const { difference } = finding;
    const latest = await readLatestChange(change.tx, { findingId: finding.id });
    const ending = before && explainChange(before, difference, circumstances);
    const restoredBy = this.restorerOf(finding, latest);
    const first = restoredBy ? latest : undefined;
    const isChange = Boolean(first) || mayBeChange(difference, circumstances);
    const place = this.place();
    const entry = {
      ...place,
      ...ending,
      type: before ? ('finding.changed' as const) : ('finding.opened' as const),
      findings: [finding],
      firstCheck: circumstances.before?.resultAt ? undefined : true,
      restoredBy,
    };
    const entryId =
      isChange && !first
        ? await this.journal.appeared(entry, {
            counts: !circumstances.isHandedOver(finding),
          })
        : await appendToJournal(change, entry);
    if (entryId && first?.madeBy)
      await writeAttribution(change, entryId, first.madeBy);
    // The first author's audit event may still be on its way.
    const authorsEntry = first?.madeBy ? entryId : (first?.entryId ?? entryId);
    await writeFinding(change, finding, authorsEntry);

    if (ending && latest && !latest.endedAt)
      await endChange(change, latest, ending, { entryId });
    if (isChange)
      await beginChange(change, finding, {
        latest,
        isRepeat: !entryId,
        cluster: place.cluster,
        firstCheck: entry.firstCheck,
        restoredBy,
        entryId: authorsEntry,
        madeBy: first?.madeBy,
      });
  }

  /** Set if the value is that of the field's last change, and Drift has just written it again. */
  private restorerOf(
    { liveHash, difference }: HashedFinding,
    latest: StoredChange | undefined,
  ): string | undefined {
    const isSame = latest?.liveHash
      ? latest.liveHash === liveHash
      : isDeepStrictEqual(latest?.difference.live, difference.live);
    return latest?.endedAt && isSame
      ? this.circumstances.ownWrites.restorerOf(difference, latest.seenAt)
      : undefined;
  }

  private async recordNewDesire(finding: HashedFinding): Promise<void> {
    const { result, before } = this.circumstances;
    await appendToJournal(this.change, {
      ...this.place(),
      type: 'finding.changed',
      findings: [finding],
      comment:
        result?.deployer && isSameRevision(result, before?.result)
          ? `The settings of ${result.deployer.object} have changed`
          : 'Git has changed',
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
