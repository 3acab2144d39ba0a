import { posix } from 'node:path';
import { z } from 'zod';
import { type Json, type JsonMap, isMap } from '../../model/json';
import { parseYamlMap, readTreeFile } from '../../render/files';
import type { Tree } from '../../render/host';
import type { ApplicationSource } from '../application';
import { parseOptions } from '../parse';

const text = z.string().optional();
const flag = z.boolean().optional();
const texts = z.array(z.string()).optional();
const pairs = z.record(z.string(), z.string()).optional();
const map = z.custom<JsonMap>(isMap);

const helm = z.strictObject({
  releaseName: text,
  namespace: text,
  valueFiles: texts,
  ignoreMissingValueFiles: flag,
  values: text,
  valuesObject: map.nullish(),
  parameters: z
    .array(z.strictObject({ name: z.string(), value: text, forceString: flag }))
    .optional(),
  fileParameters: z
    .array(z.strictObject({ name: z.string(), path: z.string() }))
    .optional(),
  skipCrds: flag,
  kubeVersion: text,
  apiVersions: texts,
  version: text,
  // These change no object that is compared.
  passCredentials: flag,
  skipSchemaValidation: flag,
  skipTests: flag,
});

const kustomize = z.strictObject({
  namePrefix: text,
  nameSuffix: text,
  namespace: text,
  images: texts,
  replicas: z
    .array(z.strictObject({ name: z.string(), count: z.coerce.number().int() }))
    .optional(),
  patches: z.array(map).optional(),
  components: texts,
  ignoreMissingComponents: flag,
  commonLabels: pairs,
  labelWithoutSelector: flag,
  labelIncludeTemplates: flag,
  forceCommonLabels: flag,
  commonAnnotations: pairs,
  commonAnnotationsEnvsubst: flag,
  forceCommonAnnotations: flag,
  version: text,
  kubeVersion: text,
  apiVersions: texts,
});

const variables = z
  .array(
    z.strictObject({
      name: z.string(),
      value: z.string().default(''),
      code: flag,
    }),
  )
  .optional();

const directory = z.strictObject({
  recurse: flag,
  include: text,
  exclude: text,
  disableExtensionFilter: flag,
  jsonnet: z
    .strictObject({ extVars: variables, tlas: variables, libs: texts })
    .optional(),
});

const options = z.strictObject({
  repoURL: z.string(),
  targetRevision: text,
  path: text,
  chart: text,
  ref: text,
  name: text,
  helm: helm.optional(),
  kustomize: kustomize.optional(),
  directory: directory.optional(),
  plugin: map.optional(),
});

export type SourceOptions = z.infer<typeof options>;
export type HelmOptions = z.infer<typeof helm>;
export type KustomizeOptions = z.infer<typeof kustomize>;
export type DirectoryOptions = z.infer<typeof directory>;

/** RFC 7386. */
function mergePatch(target: unknown, patch: Json | undefined): unknown {
  if (!isMap(patch)) return patch;
  const merged = new Map<string, unknown>(
    Object.entries(isMap(target) ? target : {}),
  );
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) merged.delete(key);
    else merged.set(key, mergePatch(merged.get(key), value));
  }
  return Object.fromEntries(merged);
}

/** A source's options, with the `.argocd-source` files of its folder laid over them. */
export async function readOptions(
  source: ApplicationSource,
  { at, tree, instanceName }: { at: string; tree?: Tree; instanceName: string },
): Promise<SourceOptions> {
  let merged = parseOptions(options, source, at);
  for (const name of [
    '.argocd-source.yaml',
    `.argocd-source-${instanceName}.yaml`,
  ]) {
    const file = posix.join(source.path ?? '.', name);
    const overrides = tree && (await readTreeFile(tree, file));
    if (overrides)
      merged = parseOptions(
        options,
        mergePatch(merged, parseYamlMap(overrides, file)),
        file,
      );
  }
  return merged;
}
