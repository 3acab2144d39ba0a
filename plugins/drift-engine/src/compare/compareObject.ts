import { createHmac } from 'node:crypto';
import { hideBothSides, hideInValues } from '../credentials/hideCredentials';
import type { KnownSecrets } from '../credentials/KnownSecrets';
import { Mask } from '../credentials/Mask';
import { formatPath } from '../model/fieldPath';
import {
  type Comparison,
  type Finding,
  emptyComparison,
} from '../model/finding';
import { type Json, type JsonMap, canonicalText, isMap } from '../model/json';
import {
  type Manifest,
  type ResourceRef,
  groupKindOf,
} from '../model/manifest';
import { comparableForm } from '../normalize/quirks';
import type { Schema } from '../normalize/schema';
import { withoutAdmittedValues } from './admission';
import { describeAutoscaler } from './autoscalers';
import { Classifier } from './classify';
import { diffFields } from './diffValues';
import { maskedPaths, reasonToIgnore } from './rules';
import type { ComparisonSettings } from './settings';
import { type Mismatch, pathOf } from './site';
import type { DeployerRecord, Verdict } from './verdict';

const ADMITTED = 'Changed by admission: the deployer sent what Git has';

export const REORDERED =
  'The items are in another order, which changes their effect';

/** @public */
export interface CompareOptions {
  settings?: ComparisonSettings;
  /** Gives each finding a `liveHash`. */
  hashKey?: string;
}

/** What the cluster says about a kind. */
export interface KindTraits {
  schema: Schema;
  scalable: boolean;
  /** The server's Kubernetes 1.x. */
  minorVersion: number;
}

export function comparableSides(
  desiredObject: Manifest,
  liveObject: Manifest,
  { builtIn }: Schema,
): { desired: JsonMap; live: JsonMap } {
  const desired = comparableForm(desiredObject, builtIn);
  const live = comparableForm(liveObject, builtIn);
  const isPod = groupKindOf(liveObject) === 'Pod';
  return { desired, live: isPod ? withoutAdmittedValues(live, desired) : live };
}

export function compareObject(
  input: {
    resource: ResourceRef;
    desired: Manifest;
    live: Manifest;
    kind: KindTraits;
    autoscalers?: Manifest[];
    isAutoscaledByHand?: boolean;
    record?: DeployerRecord;
    people?: string[];
    known?: KnownSecrets;
  },
  options: CompareOptions,
): Comparison {
  const { schema, scalable, minorVersion } = input.kind;
  const { settings = {} } = options;
  const { resource, known } = input;
  const { desired, live } = comparableSides(input.desired, input.live, schema);

  const result = emptyComparison();
  const mask = new Mask(resource, {
    patterns: maskedPaths(resource, settings),
    objects: [desired, live],
    known,
  });
  const classifier = new Classifier({
    live: input.live,
    declared: desired,
    record: input.record ?? {},
    people: input.people,
    isAutoscaledByHand: input.isAutoscaledByHand,
    autoscalers: (input.autoscalers ?? []).map(describeAutoscaler),
    builtIn: schema.builtIn,
    scalable,
    minorVersion,
    settings,
  });

  const record = (mismatch: Mismatch, withinOthers: boolean) => {
    const verdict = classifier.classify(mismatch);
    const field = formatPath(pathOf(mismatch.site));
    if (verdict.is === 'drift') {
      const finding = toFinding(resource, mismatch, verdict);
      const shown = known?.isReplacedIn(mismatch.desired, mismatch.live)
        ? hideBothSides(finding)
        : hideInValues(finding, mask);
      if (verdict.isAdmitted)
        result.ignored.push({ ...shown, reason: ADMITTED });
      else addFinding(result, shown, mismatch.live, options);
      return;
    }
    if (verdict.is === 'notCompared')
      result.notCompared.push({ resource, field, reason: verdict.reason });
    if (verdict.is === 'ownedByOthers' && !withinOthers) {
      result.ownedByOthers.push({ resource, field, manager: verdict.manager });
    }
    // The deepest owner wins: a person may have edited a sidecar that an injector added.
    if (mismatch.type === 'added' && isMap(mismatch.live)) {
      for (const inner of diffFields(mismatch.site, undefined, mismatch.live)) {
        record(inner, withinOthers || verdict.is === 'ownedByOthers');
      }
    }
  };
  diffFields({ liveObject: input.live, schema }, desired, live).forEach(
    mismatch => record(mismatch, false),
  );
  return result;
}

function toFinding(
  resource: ResourceRef,
  { site, type, desired, live }: Mismatch,
  { cause, owner }: Verdict & { is: 'drift' },
): Finding {
  const path = pathOf(site);
  const showsDefault =
    type === 'added' && !isMap(site.default) && site.default !== '';
  return {
    type: type === 'added' || type === 'removed' ? type : 'changed',
    cause,
    manager: owner?.manager,
    writtenAt: owner?.time,
    resource,
    path,
    field: formatPath(path),
    desired,
    live,
    default: showsDefault ? site.default : undefined,
    detail: type === 'reordered' ? REORDERED : undefined,
  };
}

export function hashLiveValue(
  hashKey: string,
  name: string,
  field: string,
  value: Json | undefined,
): string {
  return createHmac('sha256', hashKey)
    .update(canonicalText([name, field, value ?? null]))
    .digest('hex');
}

/** Files a finding under `findings`, or under `ignored` if a rule covers it. */
export function addFinding(
  result: Comparison,
  finding: Finding,
  liveValue: Json | undefined,
  { settings = {}, hashKey }: CompareOptions,
): void {
  const reason = reasonToIgnore(finding, settings);
  if (reason) {
    result.ignored.push({ ...finding, reason });
  } else if (hashKey) {
    const { resource, field } = finding;
    const liveHash = hashLiveValue(hashKey, resource.name, field, liveValue);
    result.findings.push({ ...finding, liveHash });
  } else {
    result.findings.push(finding);
  }
}
