import type { LiveCheck } from 'backstage-plugin-drift-engine';
import type { Database } from '../database/Database';
import { readTargets } from '../database/targets';
import { type GitChanges, findGitChanges } from '../model/history/gitChanges';
import type { LoadedTarget, TargetLoader } from './loading/TargetLoader';

const HISTORY_DEPTH = 50;

/** Looks into one target's Git history whenever its revision moves. */
export class GitChangeFinder {
  private examined?: string;

  constructor(
    private readonly database: Database,
    private readonly target: { entityRef: string; name: string },
  ) {}

  /** Call it before `live` follows the new plan. Undefined if there is nothing new to say. */
  async examine(
    { loaded, plan, repository }: LoadedTarget,
    loader: TargetLoader,
    live: LiveCheck,
  ): Promise<GitChanges | undefined> {
    const { revision, deployedRevision } = loaded;
    if (!revision || !repository || revision === this.examined)
      return undefined;
    const report = await live.preview(plan, new Date());
    if (!report || report.errors.length) return undefined;
    const followed = this.examined && live.report(new Date());
    // What Argo CD or Flux has deployed is a better start than the oldest commit at hand.
    const last =
      this.examined ?? (await this.storedRevision()) ?? deployedRevision;
    if (
      !report.findings.length ||
      [last, deployedRevision].includes(revision)
    ) {
      this.examined = revision;
      return new Map();
    }

    const differencesAt = async (commit: string) => {
      const earlier = await loader
        .loadAt(revision, commit)
        .catch(() => undefined);
      const seen = earlier && (await live.preview(earlier.plan, new Date()));
      return seen?.errors.length ? undefined : seen?.findings;
    };
    const previous =
      followed && !followed.errors.length
        ? followed.findings
        : (last && (await differencesAt(last))) || undefined;
    const changes = await findGitChanges({
      current: report.findings,
      previous,
      differencesAt,
      history: async () => {
        const commits = await loader
          .history(repository, revision, {
            depth: HISTORY_DEPTH,
            after: last,
            // Charts and overlays also read files outside their folder.
            path: loaded.sourceType === 'manifests' ? loader.path : undefined,
          })
          .catch(() => []);
        return { commits, isComplete: commits.length < HISTORY_DEPTH };
      },
    });
    this.examined = revision;
    return changes;
  }

  private async storedRevision(): Promise<string | undefined> {
    const { entityRef, name } = this.target;
    const targets = await readTargets(this.database.knex, [entityRef]);
    return targets.find(target => target.name === name)?.result?.revision;
  }
}
