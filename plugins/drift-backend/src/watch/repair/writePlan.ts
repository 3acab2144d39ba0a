import {
  type Finding,
  type ObjectWrite,
  type ResourceRef,
  CannotWrite,
  formatResource,
  inWriteOrder,
  resourceKey,
} from 'backstage-plugin-drift-engine';
import { OutsideScopeError } from '../../model/errors';
import { type StoredFinding, isDeletion } from '../../model/finding';
import type { FreshTarget } from './FreshTarget';

/** A proved write that ends some findings of one object. */
export interface Prepared {
  write: ObjectWrite;
  /** Their desired values are what is written. */
  findings: StoredFinding[];
  /** The revision that the values come from. */
  revision?: string;
  /** The newest commit has other values. */
  leavesGitAhead?: boolean;
}

/** The state that objects are taken to. Both methods throw why they cannot be. */
export interface Goal {
  admit(finding: StoredFinding): Promise<void>;
  prepare(findings: StoredFinding[]): Promise<Prepared>;
}

export interface Step extends Omit<Prepared, 'write'> {
  action: ObjectWrite['action'];
  resource: ResourceRef;
  /** Absent until an earlier step has created its namespace or kind. */
  write?: ObjectWrite;
}

export interface Skip {
  findings: StoredFinding[];
  error: Error;
}

/** The findings of each object together, in the order in which the objects are written. */
export function byObject<Item extends { difference: Finding }>(
  findings: Item[],
): Array<{ resource: ResourceRef; findings: Item[] }> {
  const groups = new Map<string, Item[]>();
  for (const finding of findings) {
    const key = resourceKey(finding.difference.resource);
    groups.set(key, [...(groups.get(key) ?? []), finding]);
  }
  return inWriteOrder(
    [...groups.values()].map(own => {
      const [{ difference }] = own;
      const action = isDeletion(difference) ? 'delete' : 'create';
      return { action, resource: difference.resource, findings: own };
    }),
  );
}

/** The findings of one object must be within the scope, and still what their reader saw. */
export function requireWritable(
  fresh: FreshTarget,
  findings: StoredFinding[],
): void {
  const { plan } = fresh.head;
  const { resource, type } = findings[0].difference;
  const refusal = fresh.grant.toObject(resource);
  if (refusal) throw new OutsideScopeError(refusal);
  const isCurrent =
    type === 'unmanaged'
      ? !plan.objects.some(
          object => resourceKey(object.resource) === resourceKey(resource),
        )
      : findings.every(finding => fresh.confirms(finding));
  if (!isCurrent)
    throw new CannotWrite(
      `${formatResource(resource)} has just changed, in Git or in the cluster. Look at it again.`,
      'changed',
    );
}

/** Takes some findings of one object to the newest commit. */
export async function prepareWrite(
  fresh: FreshTarget,
  findings: StoredFinding[],
): Promise<Prepared> {
  requireWritable(fresh, findings);
  const differences = findings.map(({ difference }) => difference);
  const write = isDeletion(differences[0])
    ? await prepareDeletion(fresh, differences[0].resource)
    : await fresh.head.repairer.restore(differences);
  return { write, findings, revision: fresh.target.loaded.revision };
}

async function prepareDeletion(
  fresh: FreshTarget,
  resource: ResourceRef,
): Promise<ObjectWrite> {
  const { apiVersion, kind } = resource;
  const served = await fresh.target.cluster.discovery.findType(
    apiVersion,
    kind,
  );
  if (!served)
    throw new CannotWrite(
      `${formatResource(resource)} is not one object that Drift can delete. Use the tool that installed it.`,
    );
  return fresh.head.repairer.remove(resource, served);
}

/** One step per object, each proved by a dry run. */
export async function planWrites(
  goal: Goal,
  asked: StoredFinding[],
): Promise<{ steps: Step[]; skips: Skip[] }> {
  const steps: Step[] = [];
  const skips: Skip[] = [];
  const skip = (findings: StoredFinding[], error: unknown) => {
    if (!(error instanceof CannotWrite || error instanceof OutsideScopeError))
      throw error;
    skips.push({ findings, error });
  };
  const admitted: StoredFinding[] = [];
  for (const finding of asked)
    await goal.admit(finding).then(
      () => admitted.push(finding),
      error => skip([finding], error),
    );
  for (const { resource, findings } of byObject(admitted)) {
    try {
      const prepared = await goal.prepare(findings);
      steps.push({ ...prepared, action: prepared.write.action, resource });
    } catch (error) {
      if (isBlocked(error) && steps.some(step => makesRoomFor(step, resource)))
        steps.push({ action: 'create', resource, findings });
      else skip(findings, error);
    }
  }
  return { steps, skips };
}

export function isBlocked(error: unknown): boolean {
  return error instanceof CannotWrite && error.why === 'blocked';
}

function makesRoomFor(
  { action, resource: { kind, name } }: Step,
  { apiVersion, namespace }: ResourceRef,
): boolean {
  if (action !== 'create') return false;
  return kind === 'CustomResourceDefinition'
    ? apiVersion.startsWith(`${name.slice(name.indexOf('.') + 1)}/`)
    : kind === 'Namespace' && name === namespace;
}
