import {
  canonicalText,
  get,
  getList,
  getString,
  type Json,
} from '../../model/json';
import type { Manifest } from '../../model/manifest';
import { awaitCondition, conditionsIn } from '../conditions';
import { conditionSigns } from './conditionSigns';
import type { Sign } from './signs';

/** The Gateway API's lists, which the policies of many other projects copy. */
const PART_LISTS = {
  parents: 'Parent',
  ancestors: 'Ancestor',
  listeners: 'Listener',
};

function nameOf(part: Json): string {
  return (
    getString(part, 'name') ??
    getString(part, 'parentRef', 'name') ??
    getString(part, 'ancestorRef', 'name') ??
    'without a name'
  );
}

function signsOf(live: Manifest, part: Json): Sign[] {
  const conditions = conditionsIn(part);
  const signs = conditionSigns(live, conditions);
  if (signs.length > 0) return signs;
  const [verdict, message] =
    conditions.length > 0
      ? (['doubtful', 'No condition says that it is accepted'] as const)
      : (['working', 'Waiting for its controller'] as const);
  return [{ verdict, weight: 'detail', message }];
}

/** Controllers may leave the entry of a parent that the spec has since dropped. */
function isLeftover(live: Manifest, part: Json): boolean {
  const parent = get(part, 'parentRef');
  const declared = getList(live, 'spec', 'parentRefs');
  const identity = (ref: Json) =>
    canonicalText(
      ['name', 'sectionName', 'port'].map(key => get(ref, key) ?? null),
    );
  return (
    parent !== undefined &&
    conditionsIn(part).some(condition => awaitCondition(live, condition)) &&
    !declared.some(ref => identity(ref) === identity(parent))
  );
}

/** Reads the conditions that a status keeps for each parent, ancestor or listener. */
export function partSigns(live: Manifest): Sign[] {
  return Object.entries(PART_LISTS).flatMap(([key, label]) =>
    getList(live, 'status', key)
      .filter(part => get(part, 'conditions') ?? get(part, 'controllerName'))
      .filter(part => !isLeftover(live, part))
      .flatMap(part =>
        signsOf(live, part).map((sign): Sign => ({
          ...sign,
          weight: sign.weight === 'summary' ? 'detail' : sign.weight,
          message: `${label} ${nameOf(part)}: ${sign.message}`,
        })),
      ),
  );
}
