import { SourceError, resourceKey } from 'backstage-plugin-drift-engine';
import { TargetError } from 'backstage-plugin-drift-node';
import { UnprocessableError } from '../../model/errors';
import { deployedPositionOf } from '../../model/history/revisions';
import type { WriteGrant } from '../../model/scopes/WriteGrant';
import type { LoadedTarget } from '../loading/TargetLoader';
import type { Examination, FreshTarget } from './FreshTarget';

const COMMITS_SEARCHED = 20;

/** A revision that may be the deployed one, held against the cluster. */
export interface Revision extends Examination {
  id?: string;
  grant: WriteGrant;
  /** The places where the cluster shows that something else was deployed. */
  contradictions: Set<string>;
}

export interface Revisions {
  /** Newest first, from the newest commit on. */
  all: Revision[];
  /** The one that Argo CD or Flux names. */
  recorded?: Revision;
  /** Why the deployed one may be none of them. */
  gap?: string;
}

/** Whether another revision explains all of the cluster that this one does, and more. */
export function fitsWorse(revision: Revision, others: Revision[]): boolean {
  const own = revision.contradictions;
  return others.some(
    ({ contradictions }) =>
      contradictions.size < own.size &&
      [...contradictions].every(place => own.has(place)),
  );
}

/** The revisions from the last one known to be deployed on. `matched` is the newest that the cluster has matched. */
export async function findRevisions(
  fresh: FreshTarget,
  matched: string | undefined,
): Promise<Revisions> {
  const { loader, head } = fresh;
  const { loaded, sources } = fresh.target;
  const { revision, deployer, deployedRevision } = loaded;
  const leading = sources.find(source => source.revision === revision);
  const repository = leading?.repository;
  const newest = toRevision(fresh, head, revision);
  if (!revision) return { all: [newest], gap: 'the source has no revisions' };
  const last = deployedRevision ?? matched;
  // A deployer also renders from settings of its own, which no commit pins.
  const gap =
    deployer && !deployedRevision
      ? `${deployer.name} names no deployed revision`
      : undefined;
  if (last === revision && !deployedRevision) return { all: [newest], gap };

  const read = (id: string, load: Promise<LoadedTarget>) =>
    readRevision(fresh, id, load);
  const loadLeadingAt = (id: string) =>
    loader.loadAt(
      sources,
      sources.map(source => (source === leading ? id : undefined)),
    );
  const oldest =
    last &&
    (await read(
      last,
      deployedRevision
        ? loader.loadAt(sources, deployedPositionOf(loaded), {
            asDeployed: true,
          })
        : loadLeadingAt(last),
    ));
  if (!oldest && (last || !repository)) {
    const lack = last
      ? `revision ${last} cannot be rendered`
      : 'the source has no history';
    return { all: [newest], gap: lack };
  }

  const all = [newest];
  const query = { depth: COMMITS_SEARCHED, after: last, path: loader.path };
  const commits =
    repository && last !== revision
      ? await loader.history(repository, revision, query)
      : [];
  for (const { id } of commits.filter(commit => commit.id !== revision)) {
    // A commit that does not render cannot have been deployed.
    const earlier = await read(id, loadLeadingAt(id));
    if (earlier && fitsWorse(earlier, all)) break;
    if (earlier) all.push(earlier);
  }
  if (oldest) all.push(oldest);
  else if (!head.plan.objects.some(object => fresh.inspection.live(object))) {
    // The target may never have been deployed.
    const nothing = { ...head.plan, objects: [], dropped: [] };
    all.push(toRevision(fresh, await fresh.examine(nothing)));
  }
  return { all, recorded: (deployedRevision && oldest) || undefined, gap };
}

async function readRevision(
  fresh: FreshTarget,
  id: string,
  loading: Promise<LoadedTarget>,
): Promise<Revision | undefined> {
  try {
    const { loaded, plan, grant } = await loading;
    if (loaded.revision !== id) return undefined;
    const revision = toRevision(fresh, await fresh.examine(plan), id);
    return { ...revision, grant: fresh.grant.alsoCovering(grant.subject) };
  } catch (error) {
    const expected = [SourceError, TargetError, UnprocessableError];
    if (expected.some(type => error instanceof type)) return undefined;
    throw error;
  }
}

function toRevision(
  { head, inspection, grant }: FreshTarget,
  examination: Examination,
  id?: string,
): Revision {
  const declared = new Set(
    examination.plan.objects.map(({ resource }) => resourceKey(resource)),
  );
  const newerObjects = head.plan.objects
    .filter(object => inspection.live(object))
    .map(({ resource }) => resourceKey(resource))
    .filter(key => !declared.has(key));
  // A revision that lacks an object explains its fields no better than the newest does.
  const inNewerObjects = head.findings.filter(({ difference }) =>
    newerObjects.includes(resourceKey(difference.resource)),
  );
  const deployedOtherwise = [...examination.findings, ...inNewerObjects].filter(
    ({ difference: { manager, cause } }) =>
      manager && (cause === 'unknown' || manager.startsWith('helm')),
  );
  const places = [...newerObjects, ...deployedOtherwise.map(one => one.id)];
  return { ...examination, id, grant, contradictions: new Set(places) };
}
