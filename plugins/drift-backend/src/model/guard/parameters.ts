import { parseEntityRef } from '@backstage/catalog-model';
import type { GuardMode, HandOverRule } from 'backstage-plugin-drift-common';
import { groupKindOf } from 'backstage-plugin-drift-engine';
import { groupBy } from '../../util/lists';
import { shortRef } from '../../util/shortRef';
import { namesObject } from '../exceptions/handOver';
import { namespaceOf } from '../scopes/coverage';
import { idOfTarget } from '../target';
import type { GuardedTarget } from './guardedTarget';
import { namesPattern, pathsPattern } from './patterns';
import type { GuardSettings } from './settings';

/*
 * The data of one mode's ConfigMap, as deploy/guard.yaml reads it. CEL parses no JSON, and the API
 * server converts each key at each write, so the objects are text under a few keys:
 *
 *   #NAMESPACE
 *   %RESOURCE:NAME%RESOURCE:NAME% <tab> PAGE <tab> OWNER <tab> NOTE <tab> KEYS <tab> FREE PATHS
 *
 * RESOURCE is an offset in `resources`, and NOTE a line of `notes`. No object's name holds a `%`.
 * Without RESOURCE, NAME is that of a CRD whose deletion would take a guarded object along.
 */

/** A policy that reads another format allows everything. */
const FORMAT = '1';
const BUCKETS = 16;
const ALPHABET = '0123456789abcdefghijklmnopqrstuvwxyz';
const LARGEST_CONFIG_MAP = 2 ** 20;
const SEPARATORS = /[%\p{Cc}]/gu;

const ADVICE: Record<GuardMode, string> = {
  warn: 'Make the change in Git. Its page:',
  deny: 'Make the change in Git, or in an emergency break glass: press "Pause self-heal" and tick "Break glass" at',
};

/** Lets one person edit one target. */
export interface Key {
  exceptionId: string;
  entityRef: string;
  target: string;
  usernames: string[];
  until: string;
}

/** All that a cluster's guard should follow. */
export interface WantedGuard {
  targets: GuardedTarget[];
  keys: Key[];
  handOvers: Array<HandOverRule & { entityRef: string }>;
}

export interface Vocabulary {
  portalUrl: string;
  exempt: GuardSettings['exempt'];
  /** By `groupKindOf`: such as `deployments.apps`. */
  resources: ReadonlyMap<string, string>;
}

export interface Parameters {
  /** Absent if no object has the mode. */
  data?: Record<string, string>;
  /** By `idOfTarget`: those that did not fit. */
  leftOut: string[];
}

interface Entry {
  namespace: string;
  kind: string;
  mark: string;
  target: GuardedTarget;
  keys: string[];
  free: string[];
}

const isPlain = (text: string) => text.search(SEPARATORS) < 0;

/** As in CEL, which lowers no other letters. */
const lowerAscii = (text: string) =>
  text.replace(/[A-Z]/g, letter => letter.toLowerCase());

const bucketOf = (namespace: string) =>
  namespace
    ? (namespace.length + ALPHABET.indexOf(namespace.at(-1)!)) % BUCKETS
    : 0;

const sizeOf = (data: Record<string, string>) =>
  Buffer.byteLength(Object.entries(data).flat().join(''));

/** The end is in the form of a field manager's time, which is cut to the second. */
function printKey({ usernames, until }: Key): string[] {
  const end = new Date(Math.ceil(Date.parse(until) / 1000) * 1000);
  return usernames
    .filter(name => isPlain(name) && !name.includes(','))
    .map(name => `${end.toISOString().slice(0, 19)}Z ${lowerAscii(name)}`);
}

/** An object that several targets declare has the words of the first, and opens to the keys of any. */
function entriesOf(
  mode: GuardMode,
  { targets, keys, handOvers }: WantedGuard,
  offsets: Map<string, number>,
): Entry[] {
  const idOf = (one: { entityRef: string; target: string }) =>
    idOfTarget({ ...one, name: one.target });
  const keysOf = groupBy(keys, idOf);
  const rulesOf = groupBy(handOvers, idOf);
  const entries = new Map<string, Entry>();
  for (const target of targets) {
    const ownKeys = keysOf.get(idOfTarget(target))?.flatMap(printKey) ?? [];
    const rules = rulesOf.get(idOfTarget(target)) ?? [];
    for (const { resource, ignored, mode: own } of target.objects) {
      const kind = groupKindOf(resource);
      const offset = offsets.get(kind);
      const namespace = namespaceOf(resource) ?? '';
      // No server has checked the names of an object that could not be read.
      const isNameable = isPlain(namespace + resource.name);
      if (own !== mode || offset === undefined || !isNameable) continue;
      const mark = `${offset}:${resource.name}`;
      const id = `${namespace} ${mark}`;
      const entry = entries.get(id) ?? {
        namespace,
        kind,
        mark,
        target,
        keys: [],
        free: [...ignored],
      };
      entry.keys.push(...ownKeys);
      for (const rule of rules)
        if (rule.path && namesObject(rule, resource))
          entry.free.push(rule.path);
      entries.set(id, entry);
    }
  }
  return [...entries.values()];
}

/** A CRD has the name of its resource, whose group has a dot. */
function definitionsOf(
  entries: Entry[],
  resources: Vocabulary['resources'],
): Entry[] {
  return [...groupBy(entries, ({ kind }) => kind)].flatMap(
    ([kind, [first]]) => {
      const name = resources.get(kind)!;
      return name.split('.').length > 2
        ? { ...first, namespace: '', mark: `:${name}`, keys: [], free: [] }
        : [];
    },
  );
}

function printLine(entries: Entry[], fates: string[]): string {
  const [{ target, keys, free }] = entries;
  const { namespace, kind, name } = parseEntityRef(target.entityRef);
  const words = [
    `${namespace}/${kind}/${name}`,
    target.owner ? shortRef(target.owner) : `the service ${name}`,
  ];
  return [
    `%${entries.map(({ mark }) => mark).join('%')}%`,
    ...words.map(text => text.replace(SEPARATORS, '')),
    fates.indexOf(target.fate),
    keys.join(','),
    pathsPattern(free),
  ].join('\t');
}

function print(
  mode: GuardMode,
  wanted: WantedGuard,
  { portalUrl, exempt, resources }: Vocabulary,
): Record<string, string> | undefined {
  const names = ` ${[...resources.values()].sort().join(' ')} `;
  const offsets = new Map(
    [...resources].map(([kind, name]) => [kind, names.indexOf(` ${name} `)]),
  );
  const entries = entriesOf(mode, wanted, offsets);
  if (!entries.length) return undefined;
  entries.push(...definitionsOf(entries, resources));

  const fates = [...new Set(wanted.targets.map(({ fate }) => fate))];
  const buckets = Array<string>(BUCKETS).fill('');
  for (const [namespace, own] of groupBy(entries, one => one.namespace)) {
    const alike = groupBy(own, ({ target, keys, free }) =>
      [idOfTarget(target), keys, free].join('\n'),
    );
    const lines = [...alike.values()].map(line => printLine(line, fates));
    buckets[bucketOf(namespace)] += `\n#${namespace}\n${lines.join('\n')}`;
  }
  return {
    format: FORMAT,
    catalog: `${portalUrl.replace(/\/+$/, '')}/catalog/`,
    exemptUsers: namesPattern(exempt.users),
    exemptGroups: namesPattern(exempt.groups),
    notes: fates
      .map(fate => `Git manages it. ${fate} ${ADVICE[mode]}`)
      .join('\n'),
    resources: names,
    ...Object.fromEntries(
      buckets.map((text, index) => [`objects-${index}`, text]),
    ),
  };
}

/** Beyond a ConfigMap's size the largest targets are left out, so that one cannot push out many. */
export function toParameters(
  mode: GuardMode,
  wanted: WantedGuard,
  vocabulary: Vocabulary,
): Parameters {
  const weightOf = ({ objects }: GuardedTarget) =>
    objects
      .filter(object => object.mode === mode)
      .reduce((sum, { resource }) => sum + resource.name.length + 2, 0);
  const leftOut = new Set<GuardedTarget>();
  for (;;) {
    const targets = wanted.targets.filter(target => !leftOut.has(target));
    const data = print(mode, { ...wanted, targets }, vocabulary);
    const size = data ? sizeOf(data) : 0;
    if (size <= LARGEST_CONFIG_MAP)
      return { data, leftOut: [...leftOut].map(idOfTarget) };
    const weighed = targets
      .map(target => ({ target, weight: weightOf(target) }))
      .sort((a, b) => b.weight - a.weight);
    const total = weighed.reduce((sum, { weight }) => sum + weight, 0);
    let excess = total * (1 - LARGEST_CONFIG_MAP / size);
    for (const { target, weight } of weighed) {
      if (excess <= 0) break;
      leftOut.add(target);
      excess -= weight;
    }
  }
}
