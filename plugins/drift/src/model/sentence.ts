import { isRecord } from '../diff/rows';
import { type FieldChange, subjectName } from './fieldName';
import { count } from './text';

const LONGEST_VALUE = 60;
const MOST_NAMES = 3;

/** What an edit did. The verb reads the same after an author as after "was". */
export interface Deed {
  verb: 'set' | 'changed' | 'added' | 'removed' | 'created' | 'deleted';
  subject: string;
  /** Only one that reads well in a sentence. */
  value?: string;
}

function shortValue({ path, live, masked }: FieldChange): string | undefined {
  const value = path.at(-2) === 'env' && isRecord(live) ? live.value : live;
  if (masked || value === undefined || typeof value === 'object')
    return undefined;
  const text = String(value);
  if (text.length > LONGEST_VALUE || text.includes('\n')) return undefined;
  return text && text === text.trim() ? text : JSON.stringify(text);
}

export function listInWords(items: string[], joiner: 'and' | 'or'): string {
  return items.length > 1
    ? `${items.slice(0, -1).join(', ')} ${joiner} ${items.at(-1)}`
    : items[0];
}

export function nameAll(fields: FieldChange[], sampled = false): string {
  const names = [...new Set(fields.map(subjectName))];
  return listInWords(
    names.length > MOST_NAMES
      ? [
          ...names.slice(0, MOST_NAMES - 1),
          sampled
            ? 'more fields'
            : count(names.length - MOST_NAMES + 1, 'more field'),
        ]
      : names,
    'and',
  );
}

const VERBS: Record<FieldChange['type'], Deed['verb']> = {
  changed: 'changed',
  added: 'added',
  removed: 'removed',
  missing: 'deleted',
  extraneous: 'created',
  unmanaged: 'created',
};

export function deedOf(fields: FieldChange[], sampled = false): Deed {
  const [first] = fields;
  const subject = nameAll(fields, sampled);
  const value = fields.length === 1 ? shortValue(first) : undefined;
  if (value !== undefined) return { verb: 'set', subject, value };
  const isAlike = fields.every(({ type }) => type === first.type);
  return { verb: isAlike ? VERBS[first.type] : 'changed', subject };
}
