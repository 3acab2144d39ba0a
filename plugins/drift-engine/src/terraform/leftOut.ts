import {
  type Json,
  canonicalText,
  get,
  getList,
  getString,
  isMap,
} from '../model/json';
import { entriesOf } from './marks';
import type { TerraformPlan } from './parsePlan';
import { isManaged, stateOf } from './state';

const MODULE_STEP = /(module\.[^.[]+)(\[(?:\d+|"(?:[^"\\]|\\.)*")\])?\./gy;
// Terraform escapes other keys in its own way.
const PLAIN_KEY = /^[\w ./:@-]*$/;

/**
 * The first thing of its own state or configuration that a plan does not mention, as after
 * `-target` or `-exclude`. A whole plan lists each resource, even if it has nothing to do there.
 */
export function findLeftOut(plan: TerraformPlan): string | undefined {
  const changes = (plan.resource_changes ?? []).filter(({ mode }) =>
    isManaged(mode),
  );
  const state = stateOf(plan)
    .filter(resource => resource.isManaged)
    .map(({ address }) => address);
  const root = get(plan.configuration, 'root_module');

  if (!changes.length) {
    // A refresh-only plan lists no resources, but unlike one whose targets match nothing, all outputs.
    const drifted = (plan.resource_drift ?? []).map(({ address }) => address);
    const [output] =
      entriesOf(get(root, 'outputs')).find(
        ([name]) => !get(plan.output_changes, String(name)),
      ) ?? [];
    if (output && state.length && !plan.complete) return `output.${output}`;
    return findUnplanned(root, [...state, ...drifted], []);
  }

  const mentioned = new Set(
    changes.flatMap(({ address, previous_address }) => [
      address,
      previous_address,
    ]),
  );
  const skipped = state.find(address => !mentioned.has(address));
  if (skipped) return skipped;
  const [kept, ended] = [false, true].map(isEnded =>
    changes
      .filter(
        ({ change }) =>
          /^(delete|forget)$/.test(change.actions.join()) === isEnded,
      )
      .map(({ address }) => address),
  );
  // A destroy plan has nothing to say about what was never created.
  return kept.length ? findUnplanned(root, kept, ended) : undefined;
}

function findUnplanned(
  root: Json | undefined,
  kept: string[],
  ended: string[],
): string | undefined {
  const mentioned = new Set([...kept, ...ended]);
  const instances = moduleInstancesOf(kept);
  const repeated = new Set(
    [...mentioned].flatMap(address => {
      const modules = [...address.matchAll(MODULE_STEP)].map(([step]) => step);
      const key = address.indexOf('[', modules.join('').length);
      return key < 0 ? [] : address.slice(0, key);
    }),
  );
  const search = (
    module: Json | undefined,
    prefix: string,
  ): string | undefined => {
    for (const resource of getList(module, 'resources')) {
      if (get(resource, 'mode') !== 'managed') continue;
      const absent = certainKeys(resource, mentioned.size)
        .map(key => `${prefix}${getString(resource, 'address')}${key}`)
        .find(address => !mentioned.has(address));
      // Instances with keys show that the block repeats, though the plan may not say so.
      if (absent && !repeated.has(absent)) return absent;
    }
    for (const [name, call] of entriesOf(get(module, 'module_calls'))) {
      const address = `${prefix}module.${name}`;
      const seen = [...(instances.get(address) ?? [])];
      const certain = certainKeys(call, mentioned.size).filter(
        key => key || !seen.length,
      );
      // One instance that the plan lacks tells as much as all of them.
      const unseen = certain.find(key => !instances.get(address)?.has(key));
      for (const key of unseen === undefined ? seen : [unseen, ...seen]) {
        const absent = search(get(call, 'module'), `${address}${key}.`);
        if (absent) return absent;
      }
    }
    return undefined;
  };
  return search(root, '');
}

/** The keys, such as `[0]` or none, under which each module call has resources. */
function moduleInstancesOf(addresses: string[]): Map<string, Set<string>> {
  const instances = new Map<string, Set<string>>();
  for (const address of addresses)
    for (const { index, 1: name, 2: key } of address.matchAll(MODULE_STEP)) {
      const call = address.slice(0, index) + name;
      instances.set(call, (instances.get(call) ?? new Set()).add(key ?? ''));
    }
  return instances;
}

/** The instances that a block has for sure. A plan gives no value for a computed `count` or `for_each`. */
function certainKeys(block: Json | undefined, most: number): string[] {
  const count = get(block, 'count_expression');
  const forEach = get(block, 'for_each_expression');
  // An expression that is no constant and refers to nothing, such as `toset([])`, is not even listed.
  const usesKey = /"(each\.(key|value)|count\.index)"/.test(
    canonicalText(get(block, 'expressions')),
  );
  if (!count && !forEach) return usesKey ? [] : [''];
  const items = get(forEach, 'constant_value');
  if (isMap(items))
    return Object.keys(items)
      .filter(key => PLAIN_KEY.test(key))
      .map(key => `["${key}"]`);
  const length = Math.min(Number(get(count, 'constant_value')) || 0, most + 1);
  return Array.from({ length }, (_, index) => `[${index}]`);
}
