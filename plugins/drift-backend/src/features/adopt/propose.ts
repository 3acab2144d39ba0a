import type {
  Adoption,
  PullRequest,
  Refusal,
} from 'backstage-plugin-drift-common';
import {
  Adopter,
  CannotAdopt,
  resourceKey,
  variablesReplacedBy,
} from 'backstage-plugin-drift-engine';
import type { Knex } from 'knex';
import type { Database } from '../../database/Database';
import { readProposals } from '../../database/pullRequests';
import { readSwitch } from '../../database/writes';
import type { StoredFinding } from '../../model/finding';
import { neverAdoptable, proposalFor } from '../../model/offers';
import type { Settings } from '../../model/settings';
import type { CurrentEntity } from '../../model/status/currentEntity';
import { describeStop } from '../../model/write';
import type { FreshTarget } from '../../watch/repair/FreshTarget';
import type { FreshTargets } from '../../watch/repair/FreshTargets';
import { type GitEdit, findEdit } from './findEdit';
import { formatPatch } from './formatPatch';
import type { PullRequests } from './PullRequests';
import { sayLeftOut, sayReplaced } from './wording';

const NO_PATCH =
  'There is no patch, since it would show a line that may hold a secret.';

export interface AdoptServices {
  database: Database;
  freshTargets: FreshTargets;
  pullRequests: PullRequests;
  settings: Settings;
}

export interface AdoptRequest {
  dryRun?: boolean;
  actor: string;
}

interface Task {
  entity: CurrentEntity;
  fresh: FreshTarget;
  /** Of one target. */
  asked: StoredFinding[];
  /** The other fields of their object go with them. */
  takesWholeObject?: boolean;
}

/** Works out the edit that makes Git match the cluster, and proposes it unless it is a dry run. */
export async function propose(
  services: AdoptServices,
  task: Task,
  { dryRun = false, actor }: AdoptRequest,
  warnings: string[] = [],
): Promise<Adoption> {
  const { knex } = services.database;
  const { freshTargets, pullRequests } = services;
  const { fresh, entity } = task;
  const redact = await services.database.redactions.read(knex);
  const holdsRedacted = (text = '') => redact({ text }).text !== text;
  const { asked, pullRequest, proposed } = await withoutProposed(
    pullRequests,
    task.asked,
  );
  const adopterOf = ({ difference }: StoredFinding) =>
    Adopter.of(difference, fresh.head.plan, {
      inspection: fresh.inspection,
      discovery: fresh.target.cluster.discovery,
    });
  let edit: GitEdit;
  try {
    const others = await companionsOf(knex, asked, entity, fresh);
    const object = resourceKey(asked[0].difference.resource);
    const welcome = others.filter(
      ({ difference: { resource, field } }) =>
        task.takesWholeObject && field && resourceKey(resource) === object,
    );
    edit = await findEdit(freshTargets, {
      fresh,
      entity,
      asked,
      welcome,
      others,
    });
  } catch (error) {
    if (!(error instanceof CannotAdopt)) throw error;
    const refusal = { message: `${error.message}.` };
    const adopter = await adopterOf(asked[0]).catch(() => undefined);
    const patch = holdsRedacted(adopter?.sketch) ? undefined : adopter?.sketch;
    return { dryRun, verified: false, patch, refusal, pullRequest };
  }

  const adopter = await adopterOf(edit.findings[0]);
  const patch = formatPatch(edit.files, adopter);
  const values = edit.findings.map(({ difference }) => difference.live);
  if (holdsRedacted(patch ?? `${adopter.sketch}${JSON.stringify(values)}`))
    return {
      dryRun,
      verified: false,
      refusal: {
        message: 'The patch would hold a text that an admin has redacted.',
      },
    };

  const { repository } = edit;
  const base = await pullRequests.baseOf(edit);
  const adoption: Adoption = {
    dryRun,
    repository,
    branch: base,
    patch,
    verified: true,
    adopts: edit.findings.map(({ difference: { resource, field } }) => ({
      resource,
      field,
    })),
    warnings: [
      ...warnings,
      ...proposed.map(({ difference }) =>
        sayLeftOut(difference, 'It has a pull request already'),
      ),
      ...edit.leftOut.map(({ finding, reason }) => sayLeftOut(finding, reason)),
      ...edit.findings.flatMap(({ difference }) =>
        variablesReplacedBy(difference, fresh.head.plan).map(name =>
          sayReplaced(difference, name),
        ),
      ),
    ],
    pullRequest,
  };
  if (pullRequest) return adoption;
  const refusal = await whyNoPullRequest(services, fresh, edit, base);
  if (refusal && !patch)
    return {
      dryRun,
      verified: false,
      patch: adopter.sketch,
      refusal: { ...refusal, message: `${NO_PATCH} ${refusal.message}` },
    };
  if (refusal || dryRun) return { ...adoption, refusal };
  return {
    ...adoption,
    pullRequest: await pullRequests.open(edit, base!, actor),
  };
}

/** A finding gets one pull request. If all have theirs, the first one's is the answer. */
async function withoutProposed(
  pullRequests: PullRequests,
  findings: StoredFinding[],
) {
  const open: Array<PullRequest | undefined> = [];
  for (const finding of findings)
    open.push(await pullRequests.current(finding));
  const proposed = findings.filter((_, index) => open[index]);
  return proposed.length === findings.length
    ? { asked: findings, proposed: [], pullRequest: open[0] }
    : { asked: findings.filter((_, index) => !open[index]), proposed };
}

/** The target's findings that may go into the same edit. It never undoes a commit, nor makes an exception last. */
async function companionsOf(
  knex: Knex,
  asked: StoredFinding[],
  { entityRef, findings }: CurrentEntity,
  fresh: FreshTarget,
): Promise<StoredFinding[]> {
  const proposals = await readProposals(knex, { entity_ref: entityRef });
  return findings.filter(
    other =>
      asked.every(({ id }) => id !== other.id) &&
      other.difference.cause !== 'git-change' &&
      !other.exceptionId &&
      !neverAdoptable(other.difference, other.redacted) &&
      !proposalFor(other, proposals)?.pullRequest &&
      fresh.confirms(other),
  );
}

async function whyNoPullRequest(
  { database, pullRequests }: AdoptServices,
  { grant }: FreshTarget,
  { repository, ref }: GitEdit,
  base: string | undefined,
): Promise<Refusal | undefined> {
  if (!(await pullRequests.hostOf(repository)))
    return {
      message: `Drift opens pull requests on GitHub, GitLab and Gitea, with the credentials in the portal's "integrations", and has none for ${repository}.`,
    };
  if (!base)
    return {
      message: `The target follows ${ref ?? 'HEAD'}, which is not a branch, so there is nothing to merge into.`,
    };
  const { stopped } = await readSwitch(database.knex);
  return stopped
    ? { message: describeStop(stopped) }
    : grant.toOpenPullRequest();
}
