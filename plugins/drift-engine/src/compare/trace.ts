import {
  type FieldPath,
  type Step,
  formatPath,
  valueAt,
} from '../model/fieldPath';
import {
  type Json,
  get,
  getList,
  getString,
  isMap,
  parseJson,
} from '../model/json';
import { type Manifest, groupKindOf } from '../model/manifest';
import { comparableForm } from '../normalize/quirks';
import { type CompareOptions, hashLiveValue } from './compareObject';
import { LastApplied } from './lastApplied';
import { type Role, keepersOf, roleOf } from './managers';

/**
 * What a live object tells of a field that no longer differs.
 *
 * @public
 */
export interface Trace {
  /** As a finding at that path would have it. */
  liveHash?: string;
  /** The field's newest owner, or if it has none, whoever last wrote to the object. */
  writer?: { manager: string; role: Role; time?: string; ownsField: boolean };
  /** `kubectl replace` has written the object, by its entry or by the record of `apply` that it dropped. */
  isReplaced?: boolean;
}

function childOf(node: Json | undefined, step: Step): Json | undefined {
  // A leaf owns all that lies below it.
  if (!isMap(node) || !Object.keys(node).length) return node;
  if (typeof step === 'string') return node[`f:${step}`];
  if (typeof step === 'number') return node;
  return Object.entries(node).find(([name]) => {
    if (!/^[kv]:/.test(name)) return false;
    const key = parseJson(name.slice(2));
    return isMap(key)
      ? Object.entries(step).every(([field, value]) => key[field] === value)
      : key === step.value;
  })?.[1];
}

export function traceField(
  live: Manifest,
  path: FieldPath,
  { builtIn, settings = {}, hashKey }: CompareOptions & { builtIn: boolean },
): Trace {
  const isSecretData = groupKindOf(live) === 'Secret' && path[0] === 'data';
  const paths = isSecretData
    ? [path, ['stringData', ...path.slice(1)]]
    : [path];
  const entries = getList(live, 'metadata', 'managedFields')
    .filter(entry => get(entry, 'subresource') !== 'status')
    .sort((a, b) =>
      (getString(b, 'time') ?? '').localeCompare(getString(a, 'time') ?? ''),
    );
  const owner = entries.find(entry =>
    paths.some(steps => steps.reduce(childOf, get(entry, 'fieldsV1'))),
  );
  const entry = owner ?? entries.at(0);
  const manager = getString(entry, 'manager');
  const value = valueAt(comparableForm(live, builtIn), path);
  const hasWritten = (name: string) =>
    entries.some(one => get(one, 'manager') === name);
  return {
    isReplaced:
      hasWritten('kubectl-replace') ||
      (hasWritten('kubectl-client-side-apply') &&
        !new LastApplied(live, builtIn).isPresent),
    liveHash:
      hashKey &&
      hashLiveValue(hashKey, live.metadata.name!, formatPath(path), value),
    writer: manager
      ? {
          manager,
          role: roleOf(
            manager,
            getString(entry, 'operation') ?? '',
            settings,
            keepersOf(live),
          ),
          time: getString(entry, 'time'),
          ownsField: owner !== undefined,
        }
      : undefined,
  };
}
