import { ConflictError } from '@backstage/errors';
import type { Adoption, Refusal } from 'backstage-plugin-drift-common';
import {
  Adopter,
  CannotAdopt,
  formatResource,
} from 'backstage-plugin-drift-engine';
import type { Core } from '../Core';
import type { StoredFinding } from '../database/findings';
import { readSwitch } from '../database/writes';
import { type UserCredentials, actorOf } from '../http/callers';
import { admitToFinding } from '../writes/admission';
import { describeStop } from '../writes/errors';
import { readSituation, requireKnownTarget } from '../writes/situation';
import { Workbench } from '../writes/Workbench';
import { requireWritesAllowed } from '../writes/Writer';
import { formatPatch } from './formatPatch';
import { neverAdoptable } from './offers';
import { type ProvenEdit, proveEdit } from './proveEdit';
import type { PullRequests } from './PullRequests';

interface Request {
  findingId: string;
  dryRun: boolean;
}

/** Works out the edit that makes Git match the cluster, and proposes it unless it is a dry run. */
export async function adoptFinding(
  core: Core,
  pullRequests: PullRequests,
  credentials: UserCredentials,
  { findingId, dryRun }: Request,
): Promise<Adoption> {
  const { knex } = core.database;
  const finding = await admitToFinding(core, credentials, findingId, 'adopt');
  if (!dryRun) await requireWritesAllowed(knex);
  const situation = await readSituation(knex, core.settings, finding.entityRef);
  requireKnownTarget(situation, finding.target);
  const never = neverAdoptable(finding.difference, finding.redacted);
  if (never) return { dryRun, verified: false, refusal: { message: never } };

  const redact = await core.database.redactions.read(knex);
  const holdsRedacted = (text = '') => redact({ text }).text !== text;
  const bench = await lookAfresh(core, finding);
  const pullRequest = await pullRequests.current(finding);
  let adopter: Adopter | undefined;
  let edit: ProvenEdit;
  try {
    adopter = await Adopter.of(finding.difference, bench.head.plan, {
      inspection: bench.inspection,
      discovery: bench.target.cluster.discovery,
    });
    edit = await proveEdit(core, { bench, situation, finding, adopter });
  } catch (error) {
    if (!(error instanceof CannotAdopt)) throw error;
    const refusal = { message: `${error.message}.` };
    const patch = holdsRedacted(adopter?.sketch) ? undefined : adopter?.sketch;
    return { dryRun, verified: false, patch, refusal, pullRequest };
  }

  const patch = formatPatch(edit, adopter);
  if (holdsRedacted(patch))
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
    pullRequest,
  };
  if (pullRequest) return adoption;
  const refusal = await whyNoPullRequest(core, pullRequests, bench, edit, base);
  if (refusal || dryRun) return { ...adoption, refusal };
  const actor = actorOf(credentials);
  return {
    ...adoption,
    pullRequest: await pullRequests.open(finding, edit, base!, actor),
  };
}

async function lookAfresh(core: Core, finding: StoredFinding) {
  const { entityRef, target, difference } = finding;
  const bench = await Workbench.open(core, entityRef, target);
  bench.target.grant.requireResources([difference.resource]);
  if (difference.type !== 'unmanaged' && !bench.confirms(finding))
    throw new ConflictError(
      `${formatResource(difference.resource)} has just changed, in Git or in the cluster. Look at it again.`,
    );
  return bench;
}

async function whyNoPullRequest(
  { database }: Core,
  pullRequests: PullRequests,
  { grant }: Workbench,
  { repository, ref }: ProvenEdit,
  base: string | undefined,
): Promise<Refusal | undefined> {
  if (!(await pullRequests.hostOf(repository)))
    return {
      message: `Drift opens pull requests on GitHub, GitLab and Gitea, with the credentials in the portal's "integrations", and has none for ${repository}. Apply the patch with git apply.`,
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
