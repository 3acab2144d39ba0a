import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Mask } from '../../credentials/Mask';
import { SourceError } from '../../model/errors';
import { type JsonMap, canonicalText, get, isMap } from '../../model/json';
import { refOf, resourceKey } from '../../model/manifest';
import type { DeclaredObject, DesiredState } from '../../sources/desiredState';
import { parseManifests } from '../../sources/manifests';
import { decodeText } from '../../sources/decodeText';
import { withinTree } from '../Stage';
import { parseYamlMap } from '../files';
import type { RenderHost } from '../host';
import { runTool, withScratch } from '../runTool';
import { type ChartLocation, ChartStager } from './stageChart';
import { asOfAnotherRelease, readTemplates } from './templates';
import { differingPaths, findUnknowables } from './uncertainty';

/** @public */
export interface HelmRequest {
  chart: ChartLocation;
  releaseName: string;
  namespace: string;
  /** Lowest first. A string is the path of a file inside the chart. */
  values?: Array<JsonMap | string>;
  /** In the syntax of `--set`; they win over `values`. */
  parameters?: Array<{
    name: string;
    value: string;
    as?: 'string' | 'literal';
  }>;
  skipCrds?: boolean;
  /** Default: the cluster's. */
  kubeVersion?: string;
  apiVersions?: string[];
  /** May change the copy of the chart before it is rendered. */
  prepare?: (folder: string) => Promise<void>;
}

const RENAMED = 'The chart gives it another name each time';
const VARIES = 'The chart renders another value each time';

/**
 * Renders with the real helm, away from the cluster. Hooks and tests are left out.
 *
 * @public
 */
export function renderHelm(
  request: HelmRequest,
  host: RenderHost,
): Promise<DesiredState> {
  return withScratch(async scratch => {
    const chart = join(scratch, 'chart');
    await new ChartStager(host, scratch).place(request.chart, chart);
    await request.prepare?.(chart);
    const render = async (change = (text: string) => text) =>
      parseOutput(
        await runTool(
          'helm',
          await templateArguments(request, host, scratch, change),
          { scratch },
        ).catch(error => {
          throw error instanceof SourceError
            ? withoutValues(error, request)
            : error;
        }),
      );
    const first = await render();
    const templates = await readTemplates(chart);
    for (const [path, text] of templates)
      await writeFile(join(chart, path), asOfAnotherRelease(text));
    const keyOf = ({ manifest }: DeclaredObject) =>
      resourceKey(refOf(manifest));
    const second = new Map(
      (await render(asOfAnotherRelease)).map(object => [
        keyOf(object),
        object.manifest,
      ]),
    );
    const unknowablesOf = findUnknowables(templates);

    const objects = first.map((object): DeclaredObject => {
      const twin = second.get(keyOf(object));
      if (!twin) return { ...object, excluded: RENAMED, hasVaryingName: true };
      const unknowables = unknowablesOf(object.origin).join(' or ');
      return {
        ...object,
        unknownFields: differingPaths(object.manifest, twin).map(path => ({
          path,
          reason: VARIES,
        })),
        uncertain:
          unknowables &&
          `The value may come from ${unknowables} in ${object.origin}`,
      };
    });
    return {
      objects,
      skippedFiles: [],
      helmInputs: await inputsOf(request, chart),
    };
  });
}

/** A chart's `fail` may quote the value that it refuses. */
function withoutValues(
  { message }: SourceError,
  { values = [], releaseName }: HelmRequest,
): SourceError {
  const mask = new Mask({
    apiVersion: 'helm',
    kind: 'Values',
    name: releaseName,
  });
  return new SourceError(mask.hideQuotes(message, [], values));
}

/** Undefined where only helm can work out the values. */
async function inputsOf(
  { values = [], parameters = [] }: HelmRequest,
  chart: string,
): Promise<DesiredState['helmInputs']> {
  if (parameters.length || !values.every(isMap)) return undefined;
  const metadata = parseYamlMap(
    decodeText(await readFile(join(chart, 'Chart.yaml')), 'Chart.yaml'),
    'Chart.yaml',
  );
  return {
    version: String(metadata.version),
    values: values.reduce(mergeValues, {}),
  };
}

/**
 * Lays values over others as Helm does: maps merge, and anything else replaces.
 *
 * @public
 */
export function mergeValues(base: JsonMap, over: JsonMap): JsonMap {
  const entries = Object.entries(over).map(([key, value]) => {
    const below = get(base, key);
    return [
      key,
      isMap(below) && isMap(value) ? mergeValues(below, value) : value,
    ];
  });
  return { ...base, ...Object.fromEntries(entries) };
}

async function templateArguments(
  request: HelmRequest,
  host: RenderHost,
  scratch: string,
  change: (text: string) => string,
): Promise<string[]> {
  const { releaseName, namespace, values = [], parameters = [] } = request;
  const cluster = await host.capabilities();
  const files = await Promise.all(
    values.map(async (value, index) => {
      if (typeof value === 'string')
        return join('chart', withinTree('.', value));
      if (get(value, 'sops', 'mac'))
        throw new SourceError(
          'Values files encrypted with SOPS are not supported',
        );
      await writeFile(
        join(scratch, `values-${index}.json`),
        change(canonicalText(value)),
      );
      return `values-${index}.json`;
    }),
  );
  if (files.some(file => /[,"]/.test(file)))
    throw new SourceError(
      "A values file's name cannot hold a comma or a quote",
    );
  return [
    'template',
    `--namespace=${namespace}`,
    `--kube-version=${request.kubeVersion ?? cluster.kubeVersion}`,
    ...(request.apiVersions ?? cluster.apiVersions).map(
      version => `--api-versions=${version}`,
    ),
    ...files.map(file => `--values=${file}`),
    ...parameters.map(
      ({ name, value, as }) => `--set${as ? `-${as}` : ''}=${name}=${value}`,
    ),
    ...(request.skipCrds ? [] : ['--include-crds']),
    // A schema can make helm fetch any URL or file.
    '--skip-schema-validation',
    '--no-hooks',
    '--',
    releaseName,
    './chart',
  ];
}

/** The objects of `helm template` or of a release's manifest, each with its template as origin. */
export function parseOutput(output: Buffer | string): DeclaredObject[] {
  return String(output)
    .split(/^---\n(?=# Source: )/m)
    .flatMap(part => {
      const source = /^# Source: (.*)/.exec(part)?.[1] ?? 'the chart';
      return parseManifests(Buffer.from(part), `${source} as rendered`).map(
        ({ manifest }) => ({ manifest, origin: source }),
      );
    });
}
