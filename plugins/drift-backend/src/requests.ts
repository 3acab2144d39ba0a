import { parseEntityRef, stringifyEntityRef } from '@backstage/catalog-model';
import { InputError } from '@backstage/errors';
import { z } from 'zod';

const LONGEST_TEXT = 2000;
const MOST_FINDINGS = 200;
const LARGEST_PAGE = 500;

// PostgreSQL cannot store a NUL character.
const string = z
  .string()
  .refine(value => !value.includes('\0'), 'must not contain a NUL character');
const text = string
  .trim()
  .max(LONGEST_TEXT, `must be at most ${LONGEST_TEXT} characters`);

const entityRef = (defaultKind: string) =>
  string.transform((ref, context) => {
    try {
      return stringifyEntityRef(parseEntityRef(ref, { defaultKind }));
    } catch {
      context.addIssue('must be an entity ref such as component:default/web');
      return z.NEVER;
    }
  });

/** A query parameter that may repeat. */
const anyOf = <Item extends z.ZodType>(item: Item) =>
  z.preprocess(value => [value].flat(), z.array(item)).optional();

const limit = z.coerce.number().int().min(1).max(LARGEST_PAGE).default(100);

export const pageQuery = z.object({ cursor: string.optional(), limit });

export const entitiesQuery = pageQuery.extend({
  owner: anyOf(entityRef('group')),
  sync: anyOf(z.enum(['Synced', 'Excepted', 'OutOfSync', 'Unknown'])),
  health: anyOf(
    z.enum([
      'Healthy',
      'Suspended',
      'Progressing',
      'Missing',
      'Degraded',
      'Unknown',
    ]),
  ),
});

export const journalQuery = z.object({
  entityRef: entityRef('component'),
  cursor: z
    .string()
    .regex(/^\d{1,15}$/, 'must be the nextCursor of an earlier page')
    .optional(),
  limit,
});

export const exceptionBody = z.object({
  entityRef: entityRef('component'),
  findingIds: z
    .array(string)
    .min(1, 'must name a finding')
    .max(MOST_FINDINGS, `must name at most ${MOST_FINDINGS} findings`),
  reason: text.min(1, 'must not be empty'),
  expiresAt: z
    .string()
    .toUpperCase()
    .pipe(
      z.iso.datetime({
        offset: true,
        error: 'must be an RFC 3339 time such as 2030-01-31T17:00:00Z',
      }),
    ),
});

export const decisionBody = z.object({ comment: text.nullish() });

export type PageQuery = z.output<typeof pageQuery>;
export type EntitiesQuery = z.output<typeof entitiesQuery>;
export type JournalQuery = z.output<typeof journalQuery>;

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
