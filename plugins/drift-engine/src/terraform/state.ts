import { type Json, get, getList, getString } from '../model/json';
import { type Marks, sensitiveMarks } from './marks';
import type { TerraformPlan } from './parsePlan';

export interface StateResource {
  address: string;
  type: string;
  isManaged: boolean;
  values: Json | undefined;
  sensitive: Marks;
}

function resourcesIn(module: Json | undefined): StateResource[] {
  return [
    ...getList(module, 'resources').map(resource => {
      const type = getString(resource, 'type') ?? '';
      return {
        address: getString(resource, 'address') ?? '',
        type,
        isManaged: isManaged(get(resource, 'mode')),
        values: get(resource, 'values'),
        sensitive: sensitiveMarks(type, [get(resource, 'sensitive_values')]),
      };
    }),
    ...getList(module, 'child_modules').flatMap(resourcesIn),
  ];
}

/** The resources that existed when the plan was made. */
export function stateOf(plan: TerraformPlan): StateResource[] {
  return resourcesIn(get(plan.prior_state, 'values', 'root_module'));
}

/** Data sources and ephemeral resources are read at each run, and hold nothing that could drift. */
export function isManaged(mode: unknown): boolean {
  return mode !== 'data' && mode !== 'ephemeral';
}
