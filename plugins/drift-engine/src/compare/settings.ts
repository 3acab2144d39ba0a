import * as z from 'zod';
import { normalizePathPattern } from './pathPattern';

const text = z.string().trim().min(1);
const pathPattern = text.transform((pattern, context) => {
  const normalized = normalizePathPattern(pattern);
  if (!normalized)
    context.addIssue(
      'write a path as findings print it, such as spec.replicas or metadata.labels["example.com/tier"]',
    );
  return normalized ?? pattern;
});
const objectSelector = {
  kind: text.optional(),
  namespace: text.optional(),
  name: text.optional(),
};

const settingsSchema = z.strictObject({
  controllers: z.array(text).optional(),
  deployers: z.array(text).optional(),
  ignore: z
    .array(
      z
        .strictObject({
          ...objectSelector,
          path: pathPattern.optional(),
          manager: text.optional(),
          reason: text,
        })
        .refine(
          rule => rule.path || rule.manager,
          'a rule needs a path or a manager',
        ),
    )
    .optional(),
  mask: z
    .array(z.strictObject({ ...objectSelector, path: pathPattern }))
    .optional(),
});

/**
 * Selects objects. Each part may hold `*`, and one that is left out matches all.
 *
 * @public
 */
export interface ObjectSelector {
  kind?: string;
  namespace?: string;
  name?: string;
}

/**
 * What only the admin knows about a cluster's noise.
 *
 * @public
 */
export interface ComparisonSettings {
  controllers?: string[];
  deployers?: string[];
  ignore?: Array<
    ObjectSelector & { path?: string; manager?: string; reason: string }
  >;
  mask?: Array<ObjectSelector & { path: string }>;
}

/**
 * Checks settings that were read from `origin`, and names the first fault.
 *
 * @public
 */
export function parseComparisonSettings(
  value: unknown,
  origin: string,
): ComparisonSettings {
  const result = settingsSchema.safeParse(value ?? {});
  if (result.success) return result.data;
  const [{ path, message }] = result.error.issues;
  throw new Error(`Invalid ${[origin, ...path].join('.')}: ${message}`);
}
