import { ConflictError } from '@backstage/errors';
import type { Adoption, Refusal } from 'backstage-plugin-drift-common';
import {
  Adopter,
  CannotAdopt,
  formatResource,
} from 'backstage-plugin-drift-engine';
import type { Knex } from 'knex';
import type { Database } from '../../database/Database';
import { readProposals } from '../../database/pullRequests';
import { readCurrentEntity } from '../../database/states';
import { readSwitch } from '../../database/writes';
import type { StoredFinding } from '../../model/finding';
import { neverAdoptable, proposalFor } from '../../model/offers';
import type { Settings } from '../../model/settings';
import {
  type CurrentEntity,
  requireKnownTarget,
} from '../../model/status/currentEntity';
import { describeStop } from '../../model/write';
import { requireWritesAllowed } from '../../services/writes/Writer';
import { FreshTarget } from '../../watch/repair/FreshTarget';
import type { FreshTargets } from '../../watch/repair/FreshTargets';
import { type GitEdit, findEdit } from './findEdit';
import { formatPatch } from './formatPatch';
import type { PullRequests } from './PullRequests';

const NO_PATCH =
  'There is no patch, since it would show a line that may hold a secret.';

export interface AdoptServices {
  database: Database;
  freshTargets: FreshTargets;
  pullRequests: PullRequests;
  settings: Settings;
}

/** Works out the edit that makes Git match the cluster, and proposes it unless it is a dry run. */
export async function adoptFinding(
  services: AdoptServices,
  finding: StoredFinding,
  { dryRun = false, actor }: { dryRun?: boolean; actor: string },
): Promise<Adoption> {
  const { knex } = services.database;
  const { freshTargets, pullRequests } = services;
  if (!dryRun) await requireWritesAllowed(knex);
  const entity = await readCurrentEntity(
    knex,
    services.settings,
    finding.entityRef,
  );
  requireKnownTarget(entity, finding.target);
  const never = neverAdoptable(finding.difference, finding.redacted);
  if (never) return { dryRun, verified: false, refusal: { message: never } };

  const redact = await services.database.redactions.read(knex);
  const holdsRedacted = (text = '') => redact({ text }).text !== text;
  const fresh = await openConfirmedTarget(freshTargets, finding);
  const pullRequest = await pullRequests.current(finding);
  let adopter: Adopter | undefined;
  let edit: GitEdit;
  try {
    adopter = await Adopter.of(finding.difference, fresh.head.plan, {
      inspection: fresh.inspection,
      discovery: fresh.target.cluster.discovery,
    });
    const others = await companionsOf(knex, finding, entity, fresh);
    const findings = [finding, ...others];
    edit = await findEdit(freshTargets, { fresh, entity, adopter, findings });
  } catch (error) {
    if (!(error instanceof CannotAdopt)) throw error;
    const refusal = { message: `${error.message}.` };
    const patch = holdsRedacted(adopter?.sketch) ? undefined : adopter?.sketch;
    return { dryRun, verified: false, patch, refusal, pullRequest };
  }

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

/** The target's findings that may go into the same edit. It never undoes a commit, nor makes an exception last. */
async function companionsOf(
  knex: Knex,
  finding: StoredFinding,
  { entityRef, findings }: CurrentEntity,
  fresh: FreshTarget,
): Promise<StoredFinding[]> {
  const proposals = await readProposals(knex, { entity_ref: entityRef });
  return findings.filter(
    other =>
      other.id !== finding.id &&
      other.difference.cause !== 'git-change' &&
      !other.exceptionId &&
      !neverAdoptable(other.difference, other.redacted) &&
      !proposalFor(other, proposals)?.pullRequest &&
      fresh.confirms(other),
  );
}

async function openConfirmedTarget(
  freshTargets: FreshTargets,
  finding: StoredFinding,
) {
  const { entityRef, target, difference } = finding;
  const fresh = await freshTargets.open(entityRef, target);
  fresh.target.grant.requireResources([difference.resource]);
  if (difference.type !== 'unmanaged' && !fresh.confirms(finding))
    throw new ConflictError(
      `${formatResource(difference.resource)} has just changed, in Git or in the cluster. Look at it again.`,
    );
  return fresh;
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
