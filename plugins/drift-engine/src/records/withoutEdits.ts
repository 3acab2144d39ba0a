import { isPeoplesTool } from 'backstage-plugin-drift-common/model';
import { makerOf } from '../ownership/origin';
import {
  type Json,
  get,
  getList,
  isEqual,
  isMap,
  parseJson,
} from '../model/json';
import type { Manifest } from '../model/manifest';
import { managerOf } from './writers';

/** Stands for a value that an edit may have replaced. */
export const NOT_ON_RECORD = '(not on record)';

/** The nodes of `fieldsV1` for one value. */
interface Owners {
  edits: Json[];
  others: Json[];
  /** Those of `edits` that hold no default, which the server files under an object's maker. */
  deliberate: Json[];
}

const descend = (
  { edits, others, deliberate }: Owners,
  childOf: (node: Json) => Json | undefined,
): Owners => {
  const children = (nodes: Json[]) =>
    nodes.map(childOf).filter(child => child !== undefined);
  return {
    edits: children(edits),
    others: children(others),
    deliberate: children(deliberate),
  };
};

/** The node of a list's item, which goes by its key fields (`k:`) or its value (`v:`). */
const itemIn = (item: Json) => (node: Json) =>
  Object.entries(isMap(node) ? node : {}).find(([key]) => {
    if (!/^[kv]:/.test(key)) return false;
    const wanted = parseJson(key.slice(2));
    return key.startsWith('k') && isMap(wanted)
      ? Object.entries(wanted).every(([name, value]) =>
          isEqual(get(item, name) ?? value, value),
        )
      : isEqual(wanted, item);
  })?.[1];

const ownsAll = (node: Json) =>
  isMap(node) && ('.' in node || !Object.keys(node).length);

function strip(value: Json | undefined, owners: Owners): Json | undefined {
  if (!owners.edits.length) return value;
  if (!owners.others.length && owners.edits.some(ownsAll))
    // A value that is set to its default differs from no absent one.
    return typeof value !== 'object' && owners.deliberate.length
      ? NOT_ON_RECORD
      : undefined;
  if (Array.isArray(value))
    return value.flatMap(item => {
      const itsOwners = descend(owners, itemIn(item));
      const kept = strip(item, {
        ...itsOwners,
        ...(!isMap(item) && { deliberate: [] }),
      });
      return kept === undefined ? [] : [kept];
    });
  if (!isMap(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([name, child]) => {
      const below = descend(owners, node => get(node, `f:${name}`));
      // Labels have no defaults, and some are a product's own.
      if (name === 'metadata') below.deliberate = [];
      return [name, strip(child, below)];
    }),
  );
}

/** The live object without the values that only `edits` own. */
export function withoutEdits(live: Manifest, edits: Json[]): Manifest {
  const maker = makerOf(live);
  const fieldsOf = (entries: Json[]) =>
    entries.map(entry => get(entry, 'fieldsV1') ?? null);
  const entries = getList(live, 'metadata', 'managedFields');
  const isDeliberate = (entry: Json) =>
    entry !== maker && isPeoplesTool(managerOf(entry));
  return strip(live, {
    edits: fieldsOf(edits),
    // The object and its metadata are there, whoever owns their fields.
    others: [
      { 'f:metadata': {} },
      ...fieldsOf(entries.filter(entry => !edits.includes(entry))),
    ],
    deliberate: fieldsOf(edits.filter(isDeliberate)),
  }) as Manifest;
}
