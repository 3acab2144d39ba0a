import { ConflictError, InputError } from '@backstage/errors';
import type { Adoption } from 'backstage-plugin-drift-common';
import { formatResource } from 'backstage-plugin-drift-engine';
import { readCurrentEntity } from '../../database/states';
import type { StoredChange } from '../../model/changes/change';
import type { StoredFinding } from '../../model/finding';
import { neverAdoptable } from '../../model/offers';
import {
  type CurrentEntity,
  requireKnownTarget,
} from '../../model/status/currentEntity';
import { requireWritesAllowed } from '../../services/writes/Writer';
import type { FreshTarget } from '../../watch/repair/FreshTarget';
import { type AdoptRequest, type AdoptServices, propose } from './propose';
import { sayLeftOut } from './wording';

const refused = (
  message: string,
  { dryRun = false }: AdoptRequest,
): Adoption => ({
  dryRun,
  verified: false,
  refusal: { message },
});

/** One finding takes the other fields of its object along; a list is taken as it is. */
export async function adoptFindings(
  services: AdoptServices,
  given: StoredFinding | StoredFinding[],
  request: AdoptRequest,
): Promise<Adoption> {
  const asked = [given].flat();
  const [{ entityRef, target }] = asked;
  if (asked.some(finding => finding.target !== target))
    throw new InputError('One patch takes the findings of one target');
  const entity = await readAdoptable(services, asked[0], request);
  const refusals = asked.map(({ difference, redacted }) =>
    neverAdoptable(difference, redacted),
  );
  if (refusals.every(Boolean)) return refused(refusals[0]!, request);

  const fresh = await services.freshTargets.open(entityRef, target);
  for (const finding of asked) requireConfirmed(fresh, finding);
  const task = {
    entity,
    fresh,
    asked: asked.filter((_, index) => !refusals[index]),
    takesWholeObject: !Array.isArray(given),
  };
  const leftOut = asked.flatMap(({ difference }, index) =>
    refusals[index] ? sayLeftOut(difference, refusals[index]) : [],
  );
  return propose(services, task, request, leftOut);
}

/** Adopts the fields of an edit as if the cluster still had them. */
export async function adoptLost(
  services: AdoptServices,
  edit: StoredChange[],
  request: AdoptRequest,
): Promise<Adoption> {
  const [{ entityRef, target }] = edit;
  const entity = await readAdoptable(services, edit[0], request);
  const present = await services.freshTargets.open(entityRef, target);
  present.target.grant.requireResources([edit[0].difference.resource]);
  present.lostEdit(edit).suppose();
  const fresh = await present.reexamined();
  const asked = edit.flatMap(({ findingId, seenAt }) => {
    const found = fresh.head.findings.find(({ id }) => id === findingId);
    const times = { firstSeenAt: seenAt, changedAt: seenAt };
    return found ? { ...found, ...times, entityRef, redacted: false } : [];
  });
  if (!asked.length) return refused('Git has these values already.', request);
  // The edit is proved against a supposed object, of which no stored finding speaks.
  return propose(
    services,
    { entity: { ...entity, findings: [] }, fresh, asked },
    request,
  );
}

async function readAdoptable(
  { database: { knex }, settings }: AdoptServices,
  { entityRef, target }: { entityRef: string; target: string },
  { dryRun }: AdoptRequest,
): Promise<CurrentEntity> {
  if (!dryRun) await requireWritesAllowed(knex);
  const entity = await readCurrentEntity(knex, settings, entityRef);
  requireKnownTarget(entity, target);
  return entity;
}

function requireConfirmed(fresh: FreshTarget, finding: StoredFinding): void {
  const { type, resource } = finding.difference;
  fresh.target.grant.requireResources([resource]);
  if (type !== 'unmanaged' && !fresh.confirms(finding))
    throw new ConflictError(
      `${formatResource(resource)} has just changed, in Git or in the cluster. Look at it again.`,
    );
}
