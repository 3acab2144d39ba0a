import type { PlannedObject } from '../check/plan';
import { type Compare, compareUnderSourceRules } from '../check/sourceRules';
import { REORDERED } from '../compare/compareObject';
import type { ComparisonSettings } from '../compare/settings';
import {
  type Comparison,
  type Finding,
  emptyComparison,
} from '../model/finding';
import { type Json, type JsonMap, get, getList, isMap } from '../model/json';
import type { Manifest } from '../model/manifest';
import { LAST_APPLIED, lastAppliedOf } from '../normalize/quirks';
import { withoutEdits } from './withoutEdits';
import { handWritesOn, managerOf, ownsAnnotation } from './writers';

const NO_EARLIER_VALUE = 'Only Git has the earlier value, if there was one';

/** An apply by hand replaces the annotation, and one on the server's side leaves it behind. */
function trustedLastApplied(live: Manifest, edits: Json[]) {
  const isOutdated = getList(live, 'metadata', 'managedFields').some(entry =>
    get(entry, 'operation') === 'Apply'
      ? !get(entry, 'subresource')
      : edits.includes(entry) && ownsAnnotation(entry, LAST_APPLIED),
  );
  const sent = isOutdated ? null : lastAppliedOf(live);
  return isMap(sent) && isMap(sent.metadata) ? (sent as Manifest) : undefined;
}

/** The server records no manager for `kubectl scale --replicas=0`. */
const isScaledToZero = (live: Manifest) =>
  get(live, 'spec', 'replicas') === 0 &&
  !getList(live, 'metadata', 'managedFields').some(entry =>
    get(entry, 'fieldsV1', 'f:spec', 'f:replicas'),
  );

/** Compares an object with what its deployer last sent: a copy, or else the fields that it owns. */
export function compareWithRecord(
  object: PlannedObject,
  live: Manifest,
  settings: ComparisonSettings,
  compare: Compare,
): Comparison {
  const { resource, record = {} } = object;
  const edits = handWritesOn(live, record, settings);
  const editors = edits.map(managerOf);
  const sent = record.isCopy
    ? object.manifest
    : record.sender !== 'machinery' && trustedLastApplied(live, edits);
  // Fields move between versions.
  const copy = sent && sent.apiVersion === live.apiVersion ? sent : undefined;
  const isStopped =
    !copy && record.sender !== 'machinery' && isScaledToZero(live);
  if (!copy && !edits.length && !isStopped) return emptyComparison();

  const manifest = copy ?? withoutEdits(live, edits);
  const spec = { ...(manifest.spec as JsonMap), replicas: undefined };
  const result = compareUnderSourceRules(
    {
      ...object,
      resource,
      manifest: isStopped ? { ...manifest, spec } : manifest,
    },
    live,
    compare,
  );
  const asEdit = <Item extends Finding>(finding: Item): Item[] => {
    const { manager, path, type, detail } = finding;
    // What the deployer or a controller wrote is no edit, whatever the copy says.
    const isEdit = manager
      ? editors.includes(manager)
      : detail !== REORDERED || edits.length > 0;
    if (!isEdit) return [];
    // An item that the deployer had sent would still be partly its own.
    const isCertain =
      copy || (type === 'added' && typeof path.at(-1) === 'object');
    const doubt = !isCertain && {
      type: 'changed',
      desired: undefined,
      default: undefined,
      detail: NO_EARLIER_VALUE,
    };
    return [{ ...finding, cause: 'live-edit', ...doubt }];
  };
  return {
    ...result,
    findings: result.findings.flatMap(asEdit),
    ignored: result.ignored.flatMap(asEdit),
  };
}
