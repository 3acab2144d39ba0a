import type { Entity } from '@backstage/catalog-model';
import {
  DRIFT_PATH_ANNOTATION,
  DRIFT_TARGETS_ANNOTATION,
} from 'backstage-plugin-drift-common';
import { TargetError } from 'backstage-plugin-drift-node';
import { FAILSAFE_SCHEMA, YAMLException, load } from 'js-yaml';
import { z } from 'zod';

export const TARGET_ANNOTATIONS = [
  DRIFT_PATH_ANNOTATION,
  DRIFT_TARGETS_ANNOTATION,
];
export const CLUSTER_ANNOTATION = 'backstage.io/kubernetes-cluster';
const DEFAULT_TARGET_NAME = 'default';
const NAMESPACE_ANNOTATION = 'backstage.io/kubernetes-namespace';
const MOST_TARGETS = 200;

const text = z.string().trim().min(1).max(1000).optional();

const targetList = z
  .array(
    z.strictObject({
      name: z
        .string()
        .regex(
          /^[\w.-]{1,63}$/,
          'must be 1 to 63 letters, digits, dots, dashes or underscores',
        ),
      path: text,
      cluster: text,
      namespace: text,
      repository: text,
      ref: text,
      chart: text,
      version: text,
      release: text,
      values: z
        .union([z.string().min(1), z.array(z.string().min(1))])
        .optional(),
    }),
  )
  .min(1)
  .max(MOST_TARGETS)
  .refine(
    items => new Set(items.map(({ name }) => name)).size === items.length,
    'each name must be unique',
  );

/** A target as a team wrote it. */
export type DeclaredTarget = z.output<typeof targetList>[number];

export function namesTargets({ metadata }: Entity): boolean {
  return TARGET_ANNOTATIONS.some(
    key => metadata.annotations?.[key] !== undefined,
  );
}

/** The single-valued annotations fill in what an item of the list leaves out. */
export function readDeclaredTargets({
  metadata: { annotations = {} },
}: Entity): DeclaredTarget[] {
  const read = (key: string) => annotations[key]?.trim() || undefined;
  const shared = {
    path: read(DRIFT_PATH_ANNOTATION),
    cluster: read(CLUSTER_ANNOTATION),
    namespace: read(NAMESPACE_ANNOTATION),
  };
  const list = annotations[DRIFT_TARGETS_ANNOTATION];
  const items =
    list === undefined
      ? [{ name: DEFAULT_TARGET_NAME }]
      : parseTargetList(list);
  return items.map(item => ({ ...shared, ...item }));
}

function parseTargetList(yaml: string): DeclaredTarget[] {
  let value: unknown;
  try {
    // Every value is text, so that a tag such as 1.10 keeps its spelling.
    value = load(yaml, { schema: FAILSAFE_SCHEMA });
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    throw new TargetError(
      `Annotation ${DRIFT_TARGETS_ANNOTATION}, line ${(error.mark?.line ?? 0) + 1}: ${error.reason}`,
    );
  }
  const result = targetList.safeParse(value);
  if (result.success) return result.data;
  const [{ path, message }] = result.error.issues;
  const place = path.map(step =>
    typeof step === 'number' ? `item ${step + 1}` : String(step),
  );
  throw new TargetError(
    `Annotation ${[DRIFT_TARGETS_ANNOTATION, ...place].join(', ')}: ${message}`,
  );
}
