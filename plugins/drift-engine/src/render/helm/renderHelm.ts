import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { SourceError } from '../../model/errors';
import { type JsonMap, canonicalText, get } from '../../model/json';
import { refOf, resourceKey } from '../../model/manifest';
import type { DeclaredObject, DesiredState } from '../../sources/desiredState';
import { parseManifests } from '../../sources/manifests';
import { withinTree } from '../Stage';
import type { RenderHost } from '../host';
import { runTool, withScratch } from '../runTool';
import { type ChartLocation, ChartStager } from './stageChart';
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
    const args = await templateArguments(request, host, scratch);
    const render = async () =>
      parseOutput(await runTool('helm', args, { scratch }));
    const first = await render();
    const keyOf = ({ manifest }: DeclaredObject) =>
      resourceKey(refOf(manifest));
    const second = new Map(
      (await render()).map(object => [keyOf(object), object.manifest]),
    );
    const unknowablesOf = await findUnknowables(chart);

    const objects = first.map((object): DeclaredObject => {
      const twin = second.get(keyOf(object));
      if (!twin)
        return {
          ...object,
          excluded: RENAMED,
          uncertain: { reason: RENAMED, includesName: true },
        };
      const unknowables = unknowablesOf(object.origin);
      return {
        ...object,
        unknownFields: differingPaths(object.manifest, twin).map(path => ({
          path,
          reason: VARIES,
        })),
        ...(unknowables.length && {
          uncertain: {
            reason: `The value may come from ${unknowables.join(' or ')} in ${object.origin}`,
            includesName: unknowables.some(use => use.startsWith('.Release')),
          },
        }),
      };
    });
    return { objects, skippedFiles: [] };
  });
}

async function templateArguments(
  request: HelmRequest,
  host: RenderHost,
  scratch: string,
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
        canonicalText(value),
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
