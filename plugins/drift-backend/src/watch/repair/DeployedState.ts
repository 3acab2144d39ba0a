import type { Difference } from 'backstage-plugin-drift-common';
import {
  CannotWrite,
  Drafts,
  resourceKey,
} from 'backstage-plugin-drift-engine';
import type { Knex } from 'knex';
import { OutsideScopeError } from '../../model/errors';
import type { StoredFinding } from '../../model/finding';
import { rollOut, undeployed, whyNeverReverted } from '../../model/offers';
import type { FreshTarget } from './FreshTarget';
import {
  type Revision,
  type Revisions,
  findRevisions,
  fitsWorse,
} from './revisions';
import { readUndeployedCommits } from './undeployedCommits';
import {
  type Goal,
  type Prepared,
  prepareWrite,
  requireWritable,
} from './writePlan';

const DEPLOYER_MANAGER = /^(argocd-|kustomize-controller|helm)/;

/**
 * What was deployed, as the goal of a revert or a heal. A value is known when all the revisions
 * that the evidence leaves agree on it.
 */
export class DeployedState implements Goal {
  private readonly drafts: Drafts;
  private revisions?: Promise<Revisions>;

  /** `matched` is the newest commit that the cluster has matched. */
  constructor(
    private readonly knex: Knex,
    private readonly fresh: FreshTarget,
    private readonly matched: string | undefined,
  ) {
    this.drafts = new Drafts(fresh.inspection, fresh.head.plan);
  }

  async admit(finding: StoredFinding): Promise<void> {
    await this.revisionsFor(finding);
  }

  async prepare(findings: StoredFinding[]): Promise<Prepared> {
    const { fresh, drafts } = this;
    const choices: Revision[][] = [];
    for (const finding of findings)
      choices.push(await this.revisionsFor(finding));
    const writesAs = (revision: Revision) =>
      findings.every(
        ({ difference }, index) =>
          drafts.of(revision.plan, difference) ===
          drafts.of(choices[index][0].plan, difference),
      );
    const deployed = choices.flat().find(writesAs);
    if (!deployed)
      throw this.unknown('the fields point to different revisions');
    const revision = deployed.id;
    const [newest] = (await this.read()).all;
    if (writesAs(newest))
      return { ...(await prepareWrite(fresh, findings)), revision };

    const refusal = deployed.grant.toObject(findings[0].difference.resource);
    if (refusal) throw new OutsideScopeError(refusal);
    const earlier = findings.map(({ id }) => {
      const same = deployed.findings.find(finding => finding.id === id);
      if (!same) throw new CannotWrite(undeployed(this.deployer));
      return same.difference;
    });
    return {
      write: await deployed.repairer.restore(earlier),
      revision,
      findings: findings.map((one, index) => asAgainst(one, earlier[index])),
      leavesGitAhead: true,
    };
  }

  private get deployer() {
    return this.fresh.target.loaded.deployer;
  }

  private read(): Promise<Revisions> {
    return (this.revisions ??= findRevisions(this.fresh, this.matched));
  }

  /** Those that may be the deployed one. All of them write the same where the finding is. */
  private async revisionsFor(finding: StoredFinding): Promise<Revision[]> {
    const { difference } = finding;
    requireWritable(this.fresh, [finding]);
    const obstacle = whyNeverReverted(difference, this.deployer);
    if (obstacle) throw new CannotWrite(obstacle);

    const revisions = await this.read();
    const left = await this.narrow(revisions, difference);
    const [draft, ...others] = this.draftsOf(left, difference);
    if (draft === undefined)
      throw this.unknown(
        'the cluster and the journal point to different commits',
      );
    if (others.length)
      throw this.unknown(
        'Git has changed it, and nothing shows whether that change was deployed',
      );
    if (!draft) throw new CannotWrite(undeployed(this.deployer));
    if (difference.type !== 'unmanaged')
      this.requireDeployersConsent(left[0], finding, revisions.gap);
    return left;
  }

  private draftsOf(revisions: Revision[], difference: Difference): Set<string> {
    return new Set(
      revisions.map(({ plan }) => this.drafts.of(plan, difference)),
    );
  }

  /** Keeps the revisions that the cluster, the deployer's records and the journal allow. */
  private async narrow(
    { all, recorded }: Revisions,
    difference: Difference,
  ): Promise<Revision[]> {
    const sent = all.filter(({ plan }) =>
      this.drafts.agreesWithRecord(plan, difference),
    );
    // A record that no revision agrees with is itself a change by hand.
    const fitting = (sent.length ? sent : all).filter(
      one => !fitsWorse(one, all),
    );
    if (recorded && fitting.includes(recorded)) return [recorded];
    const { knex, fresh } = this;
    if (this.draftsOf(all, difference).size === 1) return fitting.reverse();
    const waiting = await readUndeployedCommits(
      knex,
      fresh.identity,
      difference.resource,
    );
    const oldestWaiting = Math.max(
      ...waiting.map(commit => all.findIndex(({ id }) => id === commit)),
    );
    return fitting.filter(one => all.indexOf(one) > oldestWaiting).reverse();
  }

  /** A deployer renders from more than a commit, so its own traces overrule a revision. */
  private requireDeployersConsent(
    revision: Revision,
    { id, difference }: StoredFinding,
    gap: string | undefined,
  ): void {
    const { plan, findings } = this.fresh.head;
    const seenIn = (among: typeof findings) =>
      among.find(finding => finding.id === id)?.difference;
    const { cause, manager = '' } = seenIn(revision.findings) ?? {};
    if (cause === 'unknown' && DEPLOYER_MANAGER.test(manager))
      throw new CannotWrite(
        `A deployment by ${manager} wrote this value, so there is no edit to undo. ${rollOut(this.deployer)} rolls out what Git has.`,
      );

    const agrees = this.drafts.agreesWithRecord(revision.plan, difference);
    if (gap && !agrees) throw this.unknown(gap);
    const seen = seenIn(findings);
    const isReleasedByHand =
      seen?.cause === 'live-edit' &&
      (seen.manager ?? 'helm').startsWith('helm');
    if (plan.source.released && !agrees && !isReleasedByHand)
      throw this.unknown("Helm's release does not hold what Git has");
    if (difference.type === 'missing' && this.wasNeverApplied(difference))
      throw new CannotWrite(undeployed(this.deployer));
  }

  /** It is not in the deployer's inventory, or it was deployed to another namespace. */
  private wasNeverApplied({ resource }: Difference): boolean {
    const { plan, findings } = this.fresh.head;
    const { isDeployedExact, deployed } = plan.source;
    const isUnlisted =
      isDeployedExact &&
      !plan.source.released &&
      !deployed?.some(one => resourceKey(one) === resourceKey(resource));
    return (
      isUnlisted ||
      findings.some(
        ({ difference: { type, resource: other } }) =>
          type === 'extraneous' &&
          other.kind === resource.kind &&
          other.name === resource.name,
      )
    );
  }

  private unknown(why: string): CannotWrite {
    return new CannotWrite(
      `Drift cannot tell what was deployed here: ${why}. ${rollOut(this.deployer)} rolls out the newest commit.`,
    );
  }
}

/** The finding with the deployed value as the desired one, since that is what will be written. */
function asAgainst(finding: StoredFinding, earlier: Difference): StoredFinding {
  if (finding.redacted) return finding;
  const { type, desired } = earlier;
  const masked = finding.difference.masked ?? earlier.masked;
  const difference = { ...finding.difference, type, desired, masked };
  return {
    ...finding,
    difference: { ...difference, default: earlier.default },
  };
}
