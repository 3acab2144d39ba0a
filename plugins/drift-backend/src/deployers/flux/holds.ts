import {
  type Manifest,
  HOLD_MARK,
  get,
  getList,
  refOf,
  resourceKey,
  wouldBeReset,
} from 'backstage-plugin-drift-engine';
import type {
  HeldPart,
  Hold,
  HoldEdit,
  HoldObstacle,
  HoldScope,
  ReadObject,
} from 'backstage-plugin-drift-node';
import { syncWouldUndo } from '../../model/syncEffect';
import { fitsPointer, ignoreRuleFor } from './snippets';

export const removesAddedField = ({ kind }: { kind: string }, manager = '') =>
  (kind === 'HelmRelease' ? /^helm/ : /^(kubectl|kustomize-controller)/).test(
    manager,
  );

const wouldUndo = (live: Manifest, part: HeldPart) =>
  syncWouldUndo(part, {
    prunes: Boolean(get(live, 'spec', 'prune')),
    removesAdded: removesAddedField(live, part.manager),
  });

/** A Kustomization has `spec.ignore` from kustomize-controller 1.9. */
async function takesIgnoreRules(live: Manifest, read: ReadObject) {
  if (live.kind === 'HelmRelease') return true;
  const definition = await read({
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    name: 'kustomizations.kustomize.toolkit.fluxcd.io',
  }).catch(() => undefined);
  return getList(definition, 'spec', 'versions').some(version =>
    get(
      version,
      'schema',
      'openAPIV3Schema',
      'properties',
      'spec',
      'properties',
      'ignore',
    ),
  );
}

export async function fluxHolds(
  live: Manifest,
  scope: HoldScope,
  read: ReadObject,
): Promise<Array<Hold | HoldObstacle>> {
  const isRelease = live.kind === 'HelmRelease';
  const onSpec = (
    reach: Hold['reach'],
    at: string[],
    changes: Array<Pick<HoldEdit, 'value' | 'append'>>,
  ): Hold | HoldObstacle =>
    wouldBeReset(live, at)
      ? { reason: `Git declares its ${at.join('.')}, and would reset it` }
      : {
          reach,
          edits: changes.map(change => ({
            resource: refOf(live),
            at,
            ...change,
          })),
        };
  const suspension: Hold | HoldObstacle = get(live, 'spec', 'suspend')
    ? {
        reach: 'deployment',
        edits: [],
        remark: `The ${live.kind} is suspended.`,
      }
    : onSpec('deployment', ['spec', 'suspend'], [{ value: true }]);
  if (!scope.parts) return [suspension];

  if (isRelease && get(live, 'spec', 'driftDetection', 'mode') !== 'enabled') {
    const reason =
      'Flux does not correct drift in this release, but its next upgrade may undo this';
    return [{ reason, snippet: '' }];
  }
  const parts = scope.parts.filter(part => wouldUndo(live, part));
  if (!parts.length) {
    const remark = 'Flux does not undo this, so it needs no hold.';
    return [{ reach: 'fields', edits: [], remark }];
  }

  const options = [];
  if (parts.every(fitsPointer) && (await takesIgnoreRules(live, read)))
    options.push(
      onSpec(
        'fields',
        isRelease ? ['spec', 'driftDetection', 'ignore'] : ['spec', 'ignore'],
        parts.map(ignoreRuleFor).map(({ paths, target }) => ({
          value: { paths: [...paths, HOLD_MARK], target },
          append: true,
        })),
      ),
    );
  // Holds are written in the cluster that has Flux's own object.
  const isLocal = !get(live, 'spec', 'kubeConfig');
  if (isLocal && parts.every(({ type }) => type !== 'missing')) {
    const mark = isRelease
      ? 'helm.toolkit.fluxcd.io/driftDetection'
      : 'kustomize.toolkit.fluxcd.io/reconcile';
    const objects = new Map(
      parts.map(({ resource }) => [resourceKey(resource), resource]),
    );
    options.push({
      reach: 'objects' as const,
      edits: [...objects.values()].map(resource => ({
        resource,
        at: ['metadata', 'annotations', mark],
        value: 'disabled',
      })),
    });
  }
  return [...options, suspension];
}
