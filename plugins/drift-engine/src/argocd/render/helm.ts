import { posix } from 'node:path';
import { messageOf, SourceError } from '../../model/errors';
import type { JsonMap } from '../../model/json';
import { parseYamlMap, readTreeFile } from '../../render/files';
import { type HelmRequest, renderHelm } from '../../render/helm/renderHelm';
import type { RenderHost, Tree } from '../../render/host';
import { decodeText } from '../../sources/decodeText';
import { type DesiredState, madeBy } from '../../sources/desiredState';
import { type Application, namespaceOf } from '../application';
import { compileGlob } from '../glob';
import { unsupported } from '../parse';
import type { Expand } from './buildEnvironment';
import { listFiles } from './directory';
import type { HelmOptions } from './options';

interface Context {
  app: Application;
  chart: HelmRequest['chart'];
  /** The repositories of the sources that have a `ref`. */
  refs: Map<string, Tree>;
  expand: Expand;
  host: RenderHost;
}

const GLOB = /[*?[]/;

/** A comma would start the next assignment, except in a `{list}`. */
const escapeValue = (value: string) =>
  /^\{.*\}$/s.test(value) ? value : value.replace(/(?<!\\),/g, '\\,');

export async function renderHelmSource(
  options: HelmOptions,
  context: Context,
): Promise<DesiredState> {
  const { app, chart, expand, host } = context;
  if (options.version && options.version !== 'v3')
    throw unsupported('helm.version', 'Drift runs one version of helm');
  const parameters: HelmRequest['parameters'] = (options.parameters ?? []).map(
    ({ name, value = '', forceString }) => ({
      name,
      value: escapeValue(expand(value)),
      as: forceString ? 'string' : undefined,
    }),
  );
  for (const { name, path } of options.fileParameters ?? []) {
    const { tree, file } = locate(path, context);
    if (!tree)
      throw unsupported(
        'helm.fileParameters',
        `${path} is not in a Git repository`,
      );
    const value = await readTreeFile(tree, file);
    if (value === undefined) throw new SourceError(`${path} does not exist`);
    parameters.push({ name, value, as: 'literal' });
  }

  const render = (values: Array<JsonMap | string>): Promise<DesiredState> =>
    renderHelm(
      {
        chart,
        values,
        parameters,
        releaseName: options.releaseName || app.metadata.name,
        namespace: options.namespace || namespaceOf(app),
        asHelm3: true,
        skipCrds: options.skipCrds,
        kubeVersion: options.kubeVersion || undefined,
        apiVersions: options.apiVersions?.length
          ? options.apiVersions
          : undefined,
      },
      host,
    ).catch(error => {
      // Helm quotes the part of the value that it stumbles over.
      if (messageOf(error).includes('failed parsing --set'))
        throw new SourceError(
          'helm cannot parse one of helm.parameters or helm.fileParameters',
        );
      // Only helm can tell which files a downloaded chart lacks.
      const present = values.filter(
        value =>
          typeof value !== 'string' ||
          !messageOf(error).includes(`chart/${value}: no such file`),
      );
      if (!options.ignoreMissingValueFiles || present.length === values.length)
        throw error;
      return render(present);
    });
  const inGit: Array<{ tree: Tree; path: string }> = [];
  const state = await render([
    ...(await readValueFiles(options, context, file => inGit.push(file))),
    options.valuesObject ?? parseYamlMap(options.values ?? '', 'helm.values'),
  ]);
  return madeBy({ tool: 'helm', values: inGit }, state);
}

/** Without a tree, the file is inside a downloaded chart. */
function locate(
  written: string,
  { chart, refs, expand }: Context,
): { tree?: Tree; file: string } {
  const [, ref, rest] = /^\$([\w-]+)\/(.*)$/.exec(written) ?? [];
  if (refs.has(ref))
    return { tree: refs.get(ref), file: posix.join('.', expand(rest)) };
  if (ref && !ref.startsWith('ARGOCD_'))
    throw new SourceError(`${written}: no Git source has the ref ${ref}`);
  const path = expand(written);
  if (!('tree' in chart)) return { file: posix.join('.', path) };
  return {
    tree: chart.tree,
    file: posix.join(path.startsWith('/') ? '.' : chart.path, path),
  };
}

async function readValueFiles(
  { valueFiles = [], ignoreMissingValueFiles }: HelmOptions,
  context: Context,
  onGitFile: (file: { tree: Tree; path: string }) => void,
): Promise<Array<JsonMap | string>> {
  const values: Array<JsonMap | string> = [];
  for (const written of valueFiles) {
    const [, scheme] = /^([\w+-]+):\/\//.exec(written) ?? [];
    if (scheme) {
      if (!/^https?$/.test(scheme))
        throw unsupported(
          'helm.valueFiles',
          `the scheme ${scheme} needs a Helm plugin`,
        );
      const bytes = await context.host.download(context.expand(written));
      values.push(
        parseYamlMap(decodeText(bytes, 'helm.valueFiles'), 'helm.valueFiles'),
      );
      continue;
    }
    const { tree, file } = locate(written, context);
    if (!tree) {
      if (GLOB.test(file))
        throw unsupported(
          'helm.valueFiles',
          `${written} is a glob inside a downloaded chart`,
        );
      values.push(file);
      continue;
    }
    const before = values.length;
    for (const match of GLOB.test(file)
      ? await expandGlob(tree, file)
      : [file]) {
      const text = await readTreeFile(tree, match);
      if (text === undefined) continue;
      values.push(parseYamlMap(text, match));
      onGitFile({ tree, path: match });
    }
    if (values.length === before && !ignoreMissingValueFiles)
      throw new SourceError(`${written} does not exist`);
  }
  return values;
}

async function expandGlob(tree: Tree, pattern: string): Promise<string[]> {
  const glob = compileGlob(pattern, { withinFolder: true });
  // Only what is in the folder before the first special character can match.
  const folder = posix.dirname(pattern.replace(/[*?[{\\].*/s, '*'));
  return tree.withFiles(
    async checkout =>
      (await listFiles(checkout, true)).filter(file => glob.test(file)),
    folder,
  );
}
