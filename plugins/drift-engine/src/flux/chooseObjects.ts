import { SourceError } from '../model/errors';
import { get, isEqual } from '../model/json';
import type { Manifest } from '../model/manifest';
import type { Revision } from '../render/helm/releases';
import type { LoadedDeployment } from '../sources/deployment';
import type { DeclaredObject } from '../sources/desiredState';
import { conditionOf, isReconciled } from './fluxStatus';
import type { ReleaseValues } from './helmValues';
import type { RenderedChart } from './renderChart';
import type { Release } from './renderRelease';
import { declaredBy } from './storedRelease';

interface Evidence {
  object: Manifest;
  release: Release;
  values: ReleaseValues;
  stored?: Revision;
}

type Choice = Pick<
  LoadedDeployment,
  'revision' | 'revisionUrl' | 'deployedRevision'
> & {
  objects: DeclaredObject[];
};

const plain = (version: unknown) => String(version).replace(/^v|\+.*/g, '');

/** Whether anything shows that Flux has yet to release the present settings. */
function isBehind(
  { object, release: { source }, values }: Evidence,
  stored: Revision,
): boolean {
  const pinned =
    'remote' in source &&
    /^v?\d+\.\d+\.\d+\S*$/.exec(source.remote.version ?? '');
  return (
    get(conditionOf(object, 'Ready'), 'status') === 'False' ||
    !isEqual(values.values, stored.inputs.values) ||
    (Boolean(pinned) && plain(pinned) !== plain(stored.inputs.version))
  );
}

/** The release that Flux stored, unless the source has moved on. Only then does Drift's own render count. */
export async function chooseObjects(
  evidence: Evidence,
  render: () => Promise<RenderedChart>,
): Promise<Choice> {
  const { object, release, values } = evidence;
  const stored =
    evidence.stored && !isBehind(evidence, evidence.stored)
      ? evidence.stored
      : undefined;
  // While it is suspended, its status says nothing of its present spec.
  const isSettled = isReconciled(object) && !release.spec.suspend;
  const asStored = (revision: Revision, rendered: DeclaredObject[] = []) =>
    declaredBy(revision, rendered, values.sensitive);
  const deployedRevision = release.deployedVersion;

  if ('git' in release.source) {
    const { objects, chartDigest, commit, commitUrl } = await render();
    const isReleased = stored && isSettled && stored.chart === chartDigest;
    return {
      objects: isReleased ? asStored(stored, objects) : objects,
      revision: commit,
      revisionUrl: commitUrl,
    };
  }
  const versions = { revision: deployedRevision, deployedRevision };
  // Only a render tells which fields the values from Secrets go into.
  if (stored && isSettled && !values.sensitive.length)
    return { ...versions, objects: asStored(stored) };
  try {
    const { objects, version } = await render();
    return stored && isSettled
      ? { ...versions, objects: asStored(stored, objects) }
      : { objects, revision: version, deployedRevision };
  } catch (error) {
    if (!stored || !(error instanceof SourceError)) throw error;
    return { ...versions, objects: asStored(stored) };
  }
}
