import { type Json, get, isMap } from '../model/json';

/** Trees shaped like a value, in which `true` covers all that is below it. */
export type Marks = Array<Json | undefined>;

export type Key = string | number;

export function childOf(value: Json | undefined, key: Key): Json | undefined {
  if (typeof key === 'number')
    return Array.isArray(value) ? value[key] : undefined;
  return isMap(value) && Object.hasOwn(value, key) ? value[key] : undefined;
}

export function entriesOf(
  value: Json | undefined,
): Array<[Key, Json | undefined]> {
  if (Array.isArray(value)) return [...value.entries()];
  return isMap(value) ? Object.entries(value) : [];
}

export function isMarked(marks: Marks): boolean {
  return marks.includes(true);
}

export function marksBelow(marks: Marks, key: Key): Marks {
  return isMarked(marks) ? [true] : marks.map(mark => childOf(mark, key));
}

/** Adds what a resource type is known to leave unmarked. */
export function sensitiveMarks(type: string, marks: Marks): Marks {
  if (type === 'terraform_data')
    return [...marks, ...marks.map(mark => ({ output: get(mark, 'input') }))];
  if (/^kubernetes_secret(_v1)?(_data)?$/.test(type))
    return [...marks, { data: true, binary_data: true }];
  return marks;
}
