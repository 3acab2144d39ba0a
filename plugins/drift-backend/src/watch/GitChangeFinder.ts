import type { LiveCheck } from 'backstage-plugin-drift-engine';
import { isDeepStrictEqual } from 'node:util';
import type { Database } from '../database/Database';
import { readTargets } from '../database/targets';
import { findAdoptions } from '../model/history/adoptions';
import {
  type GitChanges,
  fieldOf,
  findGitChanges,
} from '../model/history/gitChanges';
import {
  type Position,
  deployedPositionOf,
  isDeployedRevision,
  positionOf,
} from '../model/history/revisions';
import { nextTurn } from '../util/pacing';
import type { LoadedTarget, TargetLoader } from './loading/TargetLoader';

const HISTORY_DEPTH = 50;

/** Looks into one target's Git history whenever the revision of one of its sources moves. */
export class GitChangeFinder {
  private examined?: Position;

  constructor(
    private readonly database: Database,
    private readonly target: { entityRef: string; name: string },
  ) {}

  /** Call it before `live` follows the new plan. Undefined if there is nothing new to say. */
  async examine(
    target: LoadedTarget,
    loader: TargetLoader,
    live: LiveCheck,
  ): Promise<GitChanges | undefined> {
    const { loaded, plan, sources } = target;
    const position = positionOf(loaded);
    if (!loaded.revision || isDeepStrictEqual(position, this.examined))
      return undefined;
    // As for most targets of a monorepo.
    if (this.examined && live.staysSyncedUnder(plan)) {
      this.examined = position;
      return undefined;
    }
    await live.watch(plan);
    // At a start, hundreds of targets wait for the same watch.
    await nextTurn();
    const report = await live.preview(plan);
    if (!report || report.errors.length) return undefined;
    // As for most targets at a start.
    if (!this.examined && !report.findings.length) {
      this.examined = position;
      return undefined;
    }
    const followed = this.examined && live.report(new Date());
    // What Argo CD or Flux has deployed is a better start than the oldest commit at hand.
    const last = [
      this.examined ?? (await this.storedPosition()),
      deployedPositionOf(loaded),
    ].find(known => known.length === position.length && known.some(Boolean));
    let history: ReturnType<typeof readHistory> | undefined;
    const readOnce = () =>
      (history ??= readHistory(target, loader, last ?? []));
    const differencesAt = async (at: Position) => {
      const earlier = await loader.loadAt(sources, at).catch(() => undefined);
      // What a deployer renders, or a chart's version, does not move with a ref.
      if (!earlier || !isDeepStrictEqual(positionOf(earlier.loaded), at))
        return undefined;
      const seen = await live.preview(earlier.plan);
      return seen?.errors.length ? undefined : seen?.findings;
    };
    const atCommit = async (index: number) =>
      differencesAt((await readOnce()).positions[index]);

    const before =
      followed && !followed.errors.length ? followed.findings : undefined;
    const standing = new Set(report.findings.map(fieldOf));
    const ended = before?.filter(finding => !standing.has(fieldOf(finding)));
    const adoptions = ended?.length
      ? await findAdoptions(ended, (await readOnce()).commits, atCommit)
      : [];
    const mayWait =
      report.findings.length &&
      !isDeepStrictEqual(last, position) &&
      !isDeployedRevision(loaded);
    const waiting = mayWait
      ? await findGitChanges({
          current: report.findings,
          previous: before ?? (last && (await differencesAt(last))),
          differencesAt: atCommit,
          history: readOnce,
        })
      : [];
    this.examined = position;
    return new Map([...adoptions, ...waiting]);
  }

  private async storedPosition(): Promise<Position> {
    const { entityRef, name } = this.target;
    const targets = await readTargets(this.database.knex, [entityRef]);
    return positionOf(targets.find(target => target.name === name)?.result);
  }
}

/** The way back to `last`, one source after the other: each commit, and where all sources are with it. */
async function readHistory(
  { loaded, sources }: LoadedTarget,
  loader: TargetLoader,
  last: Position,
) {
  const commits = [];
  const positions: Position[] = [];
  let position = positionOf(loaded);
  let isComplete = true;
  for (const [index, { repository, ref, revision }] of sources.entries()) {
    // An earlier source may follow the same ref, and has then moved this one too.
    if (position[index] !== revision || revision === last[index]) continue;
    if (!repository || !revision) {
      isComplete = false;
      continue;
    }
    const from = position;
    const movedTo = (commit: string) =>
      sources.map((other, at) =>
        other.repository === repository && other.ref === ref
          ? commit
          : from[at],
      );
    const own = await loader
      .history(repository, revision, {
        depth: HISTORY_DEPTH,
        after: last[index],
        // Charts and overlays also read files outside their folder.
        path: loaded.sourceType === 'manifests' ? loader.path : undefined,
      })
      .catch(() => []);
    commits.push(...own);
    positions.push(...own.map(({ id }) => movedTo(id)));
    isComplete &&= own.length < HISTORY_DEPTH;
    position = movedTo(last[index] ?? own.at(-1)?.id ?? revision);
  }
  return { commits, positions, isComplete };
}
