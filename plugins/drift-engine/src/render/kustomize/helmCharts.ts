import { posix } from 'node:path';
import { z } from 'zod';
import { SourceError } from '../../model/errors';
import { type JsonMap, getString, isMap } from '../../model/json';
import { decodeText } from '../../sources/decodeText';
import type { DeclaredObject } from '../../sources/desiredState';
import { withinTree } from '../Stage';
import { parseYamlMap, readTreeFile } from '../files';
import { type HelmRequest, renderHelm } from '../helm/renderHelm';
import type { RenderHost, Tree } from '../host';

/** Kustomize's own mark, by which its `namespace` leaves a chart's objects where they are. */
const HELM_GENERATED = 'internal.config.kubernetes.io/helm-generated';
/** Carries what the render cannot know through the build. */
const DOUBTS = 'drift.internal/doubts';

const text = z.string().optional();
const flag = z.boolean().optional();
const texts = z.array(z.string()).optional();

const helmChart = z.strictObject({
  name: z.string(),
  repo: text,
  version: text,
  releaseName: text,
  namespace: text,
  valuesFile: text,
  additionalValuesFiles: texts,
  valuesInline: z.custom<JsonMap>(isMap).nullish(),
  valuesMerge: z.enum(['merge', 'override', 'replace']).optional(),
  includeCRDs: flag,
  kubeVersion: text,
  apiVersions: texts,
  // These change no object that is compared.
  skipHooks: flag,
  skipTests: flag,
  debug: flag,
});

const helmOptions = z.object({
  helmCharts: z.array(helmChart).nullish(),
  helmGlobals: z.object({ chartHome: text }).nullish(),
});

const doubts = z.object({
  excluded: text,
  hasVaryingName: flag,
  uncertain: text,
  unknownFields: z
    .array(
      z.object({
        path: z.array(z.union([z.string(), z.number()])),
        reason: z.string(),
        varies: flag,
      }),
    )
    .optional(),
});

/** They win over a chart's own, as Kustomize's flags do. */
export type HelmFlags = Pick<HelmRequest, 'kubeVersion' | 'apiVersions'>;

interface Place {
  tree: Tree;
  /** The kustomization's folder. */
  path: string;
  namespace?: string;
  flags: HelmFlags;
  host: RenderHost;
}

/**
 * The objects of a kustomization's `helmCharts`. Drift runs helm in Kustomize's place, since Kustomize
 * would let it reach any host and file, under no limit.
 */
export async function inflateCharts(
  kustomization: JsonMap,
  place: Place,
): Promise<JsonMap[]> {
  const { data, error } = helmOptions.safeParse(kustomization);
  if (error) {
    const [issue] = error.issues;
    const unknown = issue.code === 'unrecognized_keys' ? issue.keys : [];
    throw new SourceError(
      `${place.path}: the option ${[...issue.path, ...unknown.slice(0, 1)].join('.')} is not supported, or not valid`,
    );
  }
  const home = data.helmGlobals?.chartHome || 'charts';
  const objects: DeclaredObject[] = [];
  for (const chart of data.helmCharts ?? [])
    objects.push(...(await inflate(chart, home, place)));
  return objects.map(({ manifest, origin, ...rest }) => ({
    ...manifest,
    metadata: {
      ...manifest.metadata,
      annotations: {
        ...(manifest.metadata.annotations as JsonMap),
        [HELM_GENERATED]: 'true',
        [DOUBTS]: JSON.stringify(doubts.parse(rest)),
      },
    },
  }));
}

async function inflate(
  chart: z.infer<typeof helmChart>,
  home: string,
  place: Place,
): Promise<DeclaredObject[]> {
  const { tree, path, flags, host } = place;
  const { name, repo, version, valuesFile, valuesMerge } = chart;
  const folder = withinTree(
    path,
    posix.join(home, repo && version ? `${name}-${version}` : '', name),
  );
  const isVendored =
    !repo ||
    (await readTreeFile(tree, posix.join(folder, 'Chart.yaml'))) !== undefined;
  const inline = chart.valuesInline ?? {};
  const base = valuesFile ? [await readValues(valuesFile, place)] : [];
  const values: HelmRequest['values'] = {
    override: [...base, inline],
    merge: [inline, base[0] ?? 'values.yaml'],
    replace: Object.keys(inline).length ? [inline] : base,
  }[valuesMerge ?? 'override'];
  for (const file of chart.additionalValuesFiles ?? [])
    values.push(await readValues(file, place));
  const { objects } = await renderHelm(
    {
      chart: isVendored
        ? { tree, path: folder }
        : { repository: repo, name, version },
      releaseName: chart.releaseName || 'release-name',
      namespace: chart.namespace || place.namespace || 'default',
      values,
      skipCrds: !chart.includeCRDs,
      kubeVersion: flags.kubeVersion ?? chart.kubeVersion,
      apiVersions: flags.apiVersions ?? chart.apiVersions,
    },
    host,
  );
  return objects;
}

async function readValues(
  file: string,
  { tree, path, host }: Place,
): Promise<JsonMap> {
  const [name] = file.split('?');
  const content = /^https?:\/\//.test(file)
    ? decodeText(await host.download(file), name)
    : await readTreeFile(tree, withinTree(path, file));
  if (content === undefined) throw new SourceError(`${name} does not exist`);
  return parseYamlMap(content, name);
}

/** Takes the marks of `inflateCharts` off a built object. */
export function withoutChartMarks(object: DeclaredObject): DeclaredObject {
  const { annotations, ...metadata } = object.manifest.metadata;
  const written = getString(annotations, DOUBTS);
  if (!written || !isMap(annotations)) return object;
  const others = Object.entries(annotations).filter(
    ([key]) => key !== DOUBTS && key !== HELM_GENERATED,
  );
  return {
    ...object,
    ...doubts.safeParse(parseYamlMap(written, object.origin)).data,
    manifest: {
      ...object.manifest,
      metadata: others.length
        ? { ...metadata, annotations: Object.fromEntries(others) }
        : metadata,
    },
  };
}
