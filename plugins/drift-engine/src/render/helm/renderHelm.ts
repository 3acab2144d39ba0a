import { writeFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Mask } from '../../credentials/Mask';
import { LimitError, SourceError } from '../../model/errors';
import {
  type Json,
  type JsonMap,
  canonicalText,
  get,
  isEqual,
  isMap,
} from '../../model/json';
import { refOf, resourceKey } from '../../model/manifest';
import type { DeclaredObject, DesiredState } from '../../sources/desiredState';
import { requireFewValues } from '../../sources/expandedSize';
import { withinTree } from '../Stage';
import type { Capabilities, RenderHost } from '../host';
import { runRemembered } from '../runRemembered';
import { withScratch } from '../runTool';
import { chartTraitsOf } from './chartTraits';
import {
  defaultsOf,
  mergeValues,
  readChartValues,
  readMap,
} from './chartValues';
import { hasNullDefaults, moveNullsToValues } from './helm3Nulls';
import { parseOutput } from './parseOutput';
import { type ChartLocation, ChartStager } from './stageChart';
import {
  asOfAnotherRelease,
  readFilesWithActions,
  templatesAmong,
} from './templates';
import { differingPaths, findUses } from './uncertainty';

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
  /** Renders as Helm 3.19 would, whichever is on PATH. What that one renders passes too. */
  asHelm3?: boolean;
  /** May change the copy of the chart before it is rendered. */
  prepare?: (folder: string) => Promise<void>;
}

const RENAMED = 'The chart gives it another name each time';
const VARIES = 'The chart renders another value each time';

const keyOf = ({ manifest }: DeclaredObject) => resourceKey(refOf(manifest));

const byKey = (objects: DeclaredObject[]) =>
  new Map(objects.map(object => [keyOf(object), object.manifest]));

/** From an origin such as `shop/charts/web/templates/app.yaml`. */
const subchartOf = (origin: string) =>
  origin.split('/templates/')[0].split('/charts/').slice(1);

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
    const inputs = [request.values, request.parameters] as Json;
    requireFewValues(inputs);
    const given = canonicalText(inputs);
    const files = await readFilesWithActions(chart);
    const { mayVary, apiVersions } = chartTraitsOf([
      given,
      ...files.map(([, text]) => text),
    ]);
    const cluster = await host.capabilities(apiVersions);
    let pass = 0;
    const render = async (
      values: HelmRequest['values'],
      change = (text: string) => text,
    ) => {
      const args = templateArguments(
        { ...request, values },
        cluster,
        scratch,
        change,
      );
      const output = await runRemembered(host, 'helm', args, {
        scratch,
        purpose: `${request.releaseName} ${pass++}`,
      }).catch(error => {
        throw error instanceof SourceError && !(error instanceof LimitError)
          ? withoutValues(error, request)
          : error;
      });
      return parseOutput(output, request.asHelm3);
    };
    const chartValues = await readChartValues(chart);
    let { values = [] } = request;
    let others = byKey([]);
    if (request.asHelm3 && hasNullDefaults(chartValues)) {
      // The chart need not render with the Helm on PATH.
      others = byKey(await render(values).catch(() => []));
      const { parameters = [] } = request;
      values = await moveNullsToValues(chartValues, values, parameters);
    }
    const first = await render(values);
    const templates = templatesAmong(files);
    for (const [path, text] of mayVary ? templates : [])
      await writeFile(join(chart, path), asOfAnotherRelease(text));
    const second = byKey(
      mayVary ? await render(values, asOfAnotherRelease) : first,
    );
    const usesOf = findUses(templates);
    const defaults = defaultsOf(chartValues);

    const objects = first.map((object): DeclaredObject => {
      const { manifest, origin } = object;
      const twin = second.get(keyOf(object));
      if (!twin) return { ...object, excluded: RENAMED, hasVaryingName: true };
      const uses = usesOf(origin);
      const unknowables = uses.unknowables.join(' or ');
      const other = others.get(keyOf(object));
      return {
        ...object,
        unknownFields: differingPaths(manifest, twin).map(path => ({
          path,
          reason: VARIES,
          varies: true,
        })),
        uncertain:
          unknowables && `The value may come from ${unknowables} in ${origin}`,
        template: {
          defaults,
          subchart: subchartOf(origin),
          reads: uses.values,
          otherRender: other && !isEqual(other, manifest) ? other : undefined,
        },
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
  const metadata = await readMap(chart, 'Chart.yaml');
  return {
    version: String(metadata.version),
    values: values.reduce(mergeValues, {}),
  };
}

function templateArguments(
  request: HelmRequest,
  cluster: Capabilities,
  scratch: string,
  change: (text: string) => string,
): string[] {
  const { releaseName, namespace, values = [], parameters = [] } = request;
  const files = values.map((value, index) => {
    if (typeof value === 'string') return join('chart', withinTree('.', value));
    if (get(value, 'sops', 'mac'))
      throw new SourceError(
        'Values files encrypted with SOPS are not supported',
      );
    writeFileSync(
      join(scratch, `values-${index}.json`),
      change(canonicalText(value)),
    );
    return `values-${index}.json`;
  });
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
