import {
  type Json,
  canonicalText,
  get,
  getList,
  getString,
  isMap,
  parseJson,
} from '../model/json';
import { type Manifest, groupKindOf } from '../model/manifest';
import { LAST_APPLIED } from '../normalize/quirks';
import { type Role, keepersOf, roleOf } from './managers';
import type { ComparisonSettings } from './settings';
import { type Site, ancestry } from './site';

export interface Owner {
  manager: string;
  role: Role;
  /** Server-side apply owns only what was sent; an update also owns the defaults filled in. */
  applied: boolean;
  /** It wrote through the `scale` subresource. */
  scaled: boolean;
  /** It wrote `last-applied-configuration`, which then tells what it sent. */
  keepsLastApplied: boolean;
  time?: string;
}

const RECONCILER = /^(argocd-.*|kustomize-|helm-)controller$/;

const ANNOTATIONS = ['f:metadata', 'f:annotations'];
const HPA_METRICS = [
  ['f:spec', 'f:metrics'],
  ['f:spec', 'f:targetCPUUtilizationPercentage'],
  [...ANNOTATIONS, 'f:autoscaling.alpha.kubernetes.io/metrics'],
];
const HPA_BEHAVIOR = [
  ['f:spec', 'f:behavior'],
  [...ANNOTATIONS, 'f:autoscaling.alpha.kubernetes.io/behavior'],
];

/** Other places where a writer's entry may record the same value. */
function aliasesOf(
  live: Manifest,
  keys: string[],
  entryApiVersion?: string,
): string[][] {
  const kind = groupKindOf(live);
  if (kind === 'Secret' && keys[0] === 'f:data')
    return [['f:stringData', ...keys.slice(1)]];
  if (keys.at(-1) === 'f:serviceAccountName')
    return [[...keys.slice(0, -1), 'f:serviceAccount']];
  if (
    kind === 'autoscaling/HorizontalPodAutoscaler' &&
    entryApiVersion !== live.apiVersion
  ) {
    // An entry is written in its writer's API version, and the two versions differ in shape.
    const startsWith = (prefix: string[]) =>
      prefix.every((key, index) => keys[index] === key);
    return (
      [HPA_METRICS, HPA_BEHAVIOR].find(family => family.some(startsWith)) ?? []
    );
  }
  return [];
}

function childOf(node: Json | undefined, key: string): Json | undefined {
  const child = get(node, key);
  if (child || key.startsWith('f:') || !isMap(node)) return child;
  // The server's JSON escapes more characters than ours.
  const prefix = key.slice(0, 2);
  const escaped = Object.keys(node).find(
    other =>
      other.startsWith(prefix) &&
      other.includes('\\') &&
      prefix + canonicalText(parseJson(other.slice(2))) === key,
  );
  return escaped && node[escaped];
}

const claimsItself = (node: Json | undefined) =>
  isMap(node) && ('.' in node || !Object.keys(node).length);

/** Answers who wrote a field, from an object's `managedFields`. */
export class Ownership {
  private readonly entries: Json[];
  private keepers?: string[];

  constructor(
    private readonly live: Manifest,
    private readonly settings: ComparisonSettings,
    /** The managers that are known to stand for a person. */
    private readonly people: string[] = [],
  ) {
    this.entries = getList(live, 'metadata', 'managedFields');
  }

  get isRecorded(): boolean {
    return this.entries.length > 0;
  }

  /** A controller that has written the whole object back, and so may have dropped fields from it. */
  get rewriter(): string | undefined {
    return this.entries
      .filter(entry => !get(entry, 'subresource'))
      .map(entry => this.describe(entry))
      .find(({ role, applied }) => role === 'controller' && !applied)?.manager;
  }

  get isEditedByHand(): boolean {
    return this.entries.some(entry => this.describe(entry).role === 'other');
  }

  timeOf(manager: string): string | undefined {
    return getString(
      this.entries.find(entry => get(entry, 'manager') === manager),
      'time',
    );
  }

  /** The owners of the value at a site, or of the atomic value around it, newest first. */
  ownersOf(site: Site): Owner[] {
    const keys = ancestry(site).flatMap(
      ({ ownershipKey }) => ownershipKey ?? [],
    );
    const claims = this.entries
      .map(entry => ({ entry, node: this.nodeOf(entry, keys, site) }))
      .filter(({ node }) => node !== undefined);
    // An applied struct is recorded only through its fields.
    const direct = claims.filter(({ node }) => claimsItself(node));
    return (direct.length ? direct : claims)
      .map(({ entry }) => this.describe(entry))
      .sort((a, b) => (b.time ?? '').localeCompare(a.time ?? ''));
  }

  /** Whether an entry names this very field, not an alias of it or the value around it. */
  isClaimed(site: Site): boolean {
    const keys = ancestry(site).map(({ ownershipKey }) => ownershipKey ?? '');
    return this.entries.some(entry =>
      keys.reduce(childOf, get(entry, 'fieldsV1')),
    );
  }

  private nodeOf(entry: Json, keys: string[], site: Site): Json | undefined {
    const find = (path: string[]) =>
      path.reduce(childOf, get(entry, 'fieldsV1'));
    const node = [
      keys,
      ...aliasesOf(this.live, keys, getString(entry, 'apiVersion')),
    ]
      .map(find)
      .find(Boolean);
    if (node) return node;
    // Items that repeat a key are recorded as one leaf.
    const item = ancestry(site)
      .map(({ ownershipKey }) => ownershipKey?.startsWith('k:'))
      .lastIndexOf(true);
    const leaf = item < 0 ? undefined : find(keys.slice(0, item + 1));
    return isMap(leaf) && !Object.keys(leaf).length ? leaf : undefined;
  }

  private describe(entry: Json): Owner {
    const manager = getString(entry, 'manager') ?? 'unknown';
    const operation = getString(entry, 'operation') ?? 'Update';
    this.keepers ??= keepersOf(this.live);
    const byName = roleOf(manager, operation, this.settings, this.keepers);
    // People run Terraform or kapp themselves, but never one of these.
    const isUnattended = byName === 'controller' || RECONCILER.test(manager);
    const role =
      isUnattended && this.people.includes(manager) ? 'other' : byName;
    return {
      manager,
      role,
      applied: operation === 'Apply',
      scaled: get(entry, 'subresource') === 'scale',
      keepsLastApplied: Boolean(
        get(entry, 'fieldsV1', ...ANNOTATIONS, `f:${LAST_APPLIED}`),
      ),
      time: getString(entry, 'time'),
    };
  }
}
