import type {
  LoggerService,
  RootConfigService,
} from '@backstage/backend-plugin-api';
import { ConflictError } from '@backstage/errors';
import type { ScmIntegrationRegistry } from '@backstage/integration';
import type { PullRequest } from 'backstage-plugin-drift-common';
import {
  GitRemote,
  messageOf,
  withScratch,
  writeFiles,
} from 'backstage-plugin-drift-engine';
import type { Knex } from 'knex';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Database } from '../../database/Database';
import { readFindings } from '../../database/findings';
import { appendToJournal } from '../../database/journal';
import {
  type Proposal,
  deleteProposal,
  markChecked,
  readProposals,
  storeProposal,
} from '../../database/pullRequests';
import type { StoredFinding } from '../../model/finding';
import { branchFor, proposalFor } from '../../model/offers';
import { gitCredentials } from '../../services/git/credentials';
import { cloneUrl } from '../../services/git/hosts';
import { requireWritesAllowed } from '../../services/writes/Writer';
import { MINUTE_MS, shift } from '../../util/durations';
import type { GitEdit } from './findEdit';
import { GitHostError } from './hostApi';
import { type HostedRequest, pullRequestHosts } from './hosts';
import { describeAdoption } from './wording';

const GIT_TIMEOUT_MS = 2 * MINUTE_MS;
// Longer than the push and the requests around it can take.
const CLAIM_MS = 3 * MINUTE_MS;
const WAITS_FOR_CLAIM = 60;
const WAIT_FOR_CLAIM_MS = 500;

const findProposal = async (knex: Knex, finding: StoredFinding) =>
  proposalFor(
    finding,
    await readProposals(knex, { entity_ref: finding.entityRef }),
  );

/** Opens at most one pull request for a finding at its live value, and follows it until it is closed. */
export class PullRequests {
  readonly hostOf;
  private readonly credentials;

  constructor(
    private readonly services: {
      config: RootConfigService;
      database: Database;
      integrations: ScmIntegrationRegistry;
      logger: LoggerService;
    },
  ) {
    this.hostOf = pullRequestHosts(services.integrations);
    this.credentials = gitCredentials(services.integrations);
  }

  /** The branch that the edited commit is the head of. */
  baseOf({ repository, ref }: GitEdit): Promise<string | undefined> {
    return this.withRemote(repository, git => git.branchOf(ref || undefined));
  }

  /** The finding's open pull request, as the Git host has it now. */
  async current(finding: StoredFinding): Promise<PullRequest | undefined> {
    const proposal = await findProposal(this.services.database.knex, finding);
    return proposal && this.follow(proposal);
  }

  async open(edit: GitEdit, base: string, actor: string): Promise<PullRequest> {
    const [finding, ...others] = edit.findings;
    const wanted = {
      branch: branchFor(finding),
      entityRef: finding.entityRef,
      findingId: finding.id,
      standsFor: others.map(branchFor),
      repository: edit.repository,
      base,
      actor,
    };
    for (let waits = 0; waits < WAITS_FOR_CLAIM; waits++) {
      const { own, other } = await this.claim(finding, wanted);
      if (other?.pullRequest) return other.pullRequest;
      if (own) return this.create(own, edit);
      await sleep(WAIT_FOR_CLAIM_MS);
    }
    throw new ConflictError(
      'A pull request for this finding is being opened. Look again in a few minutes.',
    );
  }

  async followAll(signal: AbortSignal): Promise<void> {
    const { database, logger } = this.services;
    for (const proposal of await readProposals(database.knex)) {
      if (signal.aborted) return;
      await markChecked(database.knex, proposal.branch);
      await this.follow(proposal).catch(error =>
        logger.warn(
          `Cannot follow the pull request of ${proposal.branch} in ${proposal.repository}: ${messageOf(error)}`,
        ),
      );
    }
  }

  /** Forgets one that is closed, and finds one whose opening was cut short. */
  private async follow(proposal: Proposal): Promise<PullRequest | undefined> {
    const { entityRef, repository, pullRequest, claimedUntil } = proposal;
    const isClaimed = claimedUntil > new Date().toISOString();
    const host = await this.hostOf(repository);
    const hosted = await (
      pullRequest ? host?.read(pullRequest.number) : host?.findOpen(proposal)
    )?.catch(error => {
      if (error instanceof GitHostError && error.hostStatus === 404)
        return undefined;
      throw error;
    });
    if (hosted?.isOpen) return pullRequest ?? this.record(proposal, hosted);
    if (pullRequest || !isClaimed)
      await this.services.database.change(entityRef, async change => {
        await deleteProposal(change, proposal);
        change.announce();
      });
    return undefined;
  }

  private claim(
    finding: StoredFinding,
    wanted: Omit<Proposal, 'claimedUntil'>,
  ): Promise<{ own?: Proposal; other?: Proposal }> {
    return this.services.database.change(wanted.entityRef, async change => {
      const { tx, now } = change;
      const other = await findProposal(tx, finding);
      if (other && (other.pullRequest || other.claimedUntil > now))
        return { other };
      const own = { ...wanted, claimedUntil: shift(now, CLAIM_MS) };
      await storeProposal(change, own);
      return { own };
    });
  }

  private async create(
    proposal: Proposal,
    { repository, commit, files, findings }: GitEdit,
  ): Promise<PullRequest> {
    const { config, database } = this.services;
    const { branch, base, actor } = proposal;
    let isPushed = false;
    try {
      const host = (await this.hostOf(repository))!;
      const earlier = await host.findOpen(proposal);
      if (earlier) return await this.record(proposal, earlier, findings);

      const { title, body } = describeAdoption(findings, actor);
      const { hostname } = new URL(config.getString('backend.baseUrl'));
      const author = { author: 'Drift', email: `drift@${hostname}` };
      await this.withRemote(repository, async git => {
        await git.resolve(commit);
        await requireWritesAllowed(database.knex);
        const message = `${title}\n\n${body}`;
        await git.push(commit, { ...author, branch, message }, folder =>
          writeFiles(folder, files),
        );
        isPushed = true;
      });
      await requireWritesAllowed(database.knex);
      const created = await host.create({ branch, base, title, body });
      return await this.record(proposal, created, findings);
    } catch (error) {
      await this.release(proposal);
      if (isPushed) await this.recordLonePush(proposal, findings, error);
      throw error;
    }
  }

  private recordLonePush(
    { entityRef, branch, repository, actor }: Proposal,
    findings: StoredFinding[],
    error: unknown,
  ) {
    return this.services.database.change(entityRef, change =>
      appendToJournal(change, {
        type: 'write.failed',
        actor,
        target: findings[0].target,
        findings,
        comment: `The branch ${branch} was pushed to ${repository}, but no pull request for it was confirmed: ${messageOf(error)}`,
      }),
    );
  }

  /** The row stays, since the host may have opened the request without its answer arriving. */
  private release({ entityRef, branch, claimedUntil }: Proposal) {
    return this.services.database.change(entityRef, async change => {
      const [stored] = await readProposals(change.tx, { branch });
      if (stored?.claimedUntil === claimedUntil)
        await storeProposal(change, { ...stored, claimedUntil: change.now });
    });
  }

  private record(
    proposal: Proposal,
    { url, number }: HostedRequest,
    known?: StoredFinding[],
  ): Promise<PullRequest> {
    const { entityRef, branch, findingId, actor } = proposal;
    return this.services.database.change(entityRef, async change => {
      const [stored] = await readProposals(change.tx, { branch });
      if (stored?.pullRequest) return stored.pullRequest;
      const current = await readFindings(change.tx, [entityRef]);
      const findings =
        known ??
        current.filter(
          one => one.id === findingId || proposalFor(one, [proposal]),
        );
      const pullRequest = {
        url,
        number,
        openedBy: actor,
        openedAt: change.now,
      };
      await storeProposal(change, { ...proposal, pullRequest });
      await appendToJournal(change, {
        type: 'write.proposed',
        actor,
        target: findings.at(0)?.target,
        findings,
        pullRequestUrl: url,
      });
      return pullRequest;
    });
  }

  /** A copy of its own, so that no scan reads an edited work tree. */
  private withRemote<T>(
    repository: string,
    use: (remote: GitRemote) => Promise<T>,
  ): Promise<T> {
    return withScratch(folder =>
      use(
        new GitRemote({
          url: cloneUrl(repository),
          folder,
          authorization: () => this.credentials(repository),
          signal: AbortSignal.timeout(GIT_TIMEOUT_MS),
        }),
      ),
    );
  }
}
