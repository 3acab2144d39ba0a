import type { Difference, FieldPath } from 'backstage-plugin-drift-common';
import { resourceLabel } from './text';

/** What a finding and a change have in common. */
export type FieldChange = Omit<Difference, 'commit'>;

type Step = FieldPath[number];

/** Steps that only lead to the fields that people know. */
const WRAPPERS: Step[] = ['spec', 'template', 'jobTemplate', 'metadata'];

const isItem = (step: Step) => typeof step !== 'string';

/** A key that a user chose, such as `example.com/tier`, stays as it is. */
const inWords = (step: Step) =>
  /^[a-z][a-zA-Z]*$/.test(String(step))
    ? String(step).replace(
        /[A-Z]+(?![a-z])|[A-Z]/g,
        start => ` ${start.length > 1 ? start : start.toLowerCase()}`,
      )
    : String(step);

function singular(list: Step): string {
  const words = inWords(list);
  return /(ss|as)es$/.test(words)
    ? words.slice(0, -2)
    : words.replace(/ies$/, 'y').replace(/([^s])s$/, '$1');
}

function keyOf(item: Step): string {
  if (typeof item !== 'object') return String(Number(item) + 1);
  return String(
    item.name ?? item.port ?? item.containerPort ?? Object.values(item)[0],
  );
}

/** Names steps among which is no list item. */
function leafName(steps: FieldPath): string {
  const [parent, key] = steps.slice(-2);
  if (key === undefined) return inWords(parent);
  if (parent === 'limits' || parent === 'requests')
    return `${key} ${singular(parent)}`;
  if (parent === 'labels' || parent === 'annotations')
    return `${steps.includes('template') ? 'pod ' : ''}${singular(parent)} ${key}`;
  return WRAPPERS.includes(parent)
    ? inWords(key)
    : `${inWords(parent)} ${inWords(key)}`;
}

/** What people call a field, such as `LOG_LEVEL`, `image of app` or `replicas`. */
export function fieldName(path: FieldPath): string {
  if (path.length === 2 && /^(binaryD|stringD|d)ata$/.test(String(path[0])))
    return String(path[1]);
  const at = path.map(isItem).lastIndexOf(true);
  if (at < 0) return leafName(path);

  const [list = 'items', item] = [path[at - 1], path[at]];
  const rest = path.slice(at + 1);
  const isNamed = typeof item === 'object';
  if (list === 'env' && isNamed)
    return rest[0] === 'valueFrom' ? `source of ${keyOf(item)}` : keyOf(item);
  const itemName = isItem(list)
    ? `item ${keyOf(item)}`
    : `${singular(list)} ${keyOf(item)}`;
  if (rest.length === 0) return itemName;
  const isContainer = isNamed && /containers$/i.test(String(list));
  return `${leafName(rest)} of ${isContainer ? keyOf(item) : itemName}`;
}

/** Without the namespace, which goes with the environment. */
export const objectName = ({ resource }: Pick<Difference, 'resource'>) =>
  resourceLabel({ ...resource, namespace: undefined });

/** The field's plain name, or the object's for a difference in a whole object. */
export const subjectName = (difference: FieldChange) =>
  difference.path.length ? fieldName(difference.path) : objectName(difference);
