import { parseEntityRef, stringifyEntityRef } from '@backstage/catalog-model';
import { InputError } from '@backstage/errors';
import { z } from 'zod';

const LONGEST_TEXT = 2000;
const LARGEST_PAGE = 500;

// PostgreSQL cannot store a NUL character.
export const string = z
  .string()
  .refine(value => !value.includes('\0'), 'must not contain a NUL character');

export const text = string
  .trim()
  .max(LONGEST_TEXT, `must be at most ${LONGEST_TEXT} characters`);

export const requiredText = text.min(1, 'must not be empty');

export const entityRef = (defaultKind: string) =>
  string.transform((ref, context) => {
    try {
      return stringifyEntityRef(parseEntityRef(ref, { defaultKind }));
    } catch {
      context.addIssue('must be an entity ref such as component:default/web');
      return z.NEVER;
    }
  });

export const time = z
  .string()
  .toUpperCase()
  .pipe(
    z.iso.datetime({
      offset: true,
      error: 'must be an RFC 3339 time such as 2030-01-31T17:00:00Z',
    }),
  );

/** A query parameter that may repeat. Express makes an object of more than 20 repeats. */
export const anyOf = <Item extends z.ZodType>(item: Item) =>
  z
    .preprocess(
      value =>
        typeof value === 'object' && value ? Object.values(value) : [value],
      z.array(item),
    )
    .optional();

export const cursor = (form: RegExp) =>
  z
    .string()
    .regex(form, 'must be the nextCursor of an earlier page')
    .optional();

export const pageQuery = z.object({
  cursor: string.optional(),
  limit: z.coerce.number().int().min(1).max(LARGEST_PAGE).default(100),
});

export type PageQuery = z.output<typeof pageQuery>;

/** For a list that is held whole. The cursor is the offset of the page's first row. */
export const offsetQuery = pageQuery.extend({ cursor: cursor(/^\d{1,9}$/) });

export function pageOf<Item>(items: Item[], query: PageQuery) {
  const start = Number(query.cursor ?? 0);
  const end = start + query.limit;
  return {
    items: items.slice(start, end),
    nextCursor: end < items.length ? String(end) : undefined,
  };
}

export function parse<Schema extends z.ZodType>(
  schema: Schema,
  input: unknown,
): z.output<Schema> {
  const result = schema.safeParse(input ?? {});
  if (result.success) return result.data;
  const faults = result.error.issues.map(
    ({ path, message }) => `${path.join('.') || 'body'}: ${message}`,
  );
  throw new InputError(faults.slice(0, 5).join('; '));
}
