import { SourceError } from '../../model/errors';
import { refOf, resourceKey } from '../../model/manifest';
import { detectSourceType } from '../../render/files';
import type { RenderHost, Tree } from '../../render/host';
import type { RenderedRevision, SourceAccess } from '../../sources/deployment';
import {
  type DeclaredObject,
  type DesiredState,
  madeBy,
} from '../../sources/desiredState';
import {
  type Application,
  type ApplicationSource,
  instanceNameOf,
  isGit,
  leadingIndex,
  namespaceOf,
  repositoryOf,
  sourcesOf,
} from '../application';
import { unsupported } from '../parse';
import { buildEnvironment, namesRevision } from './buildEnvironment';
import { requireHarmlessBuildOptions } from './buildOptions';
import { needsApi, readDirectory } from './directory';
import { renderHelmSource } from './helm';
import { renderKustomizeSource } from './kustomize';
import { type SourceOptions, readOptions } from './options';

/** All that a source's render rests on, beside the files that it reads. */
interface SourceInputs {
  source: ApplicationSource;
  at: string;
  options: SourceOptions;
  /** Empty unless the options name it. */
  revision: string;
}

const VERSION_RANGE = /[*<>=~^| ]|^v?\d+(\.\d+)?\.x$/;
const TOOLS = ['helm', 'kustomize', 'directory'] as const;

/** Renders every source as Argo CD's repository server would. */
export async function renderApplication(
  app: Application,
  context: SourceAccess,
  buildOptions = '',
): Promise<RenderedRevision> {
  const instanceName = instanceNameOf(app);
  const { sourceType, sourceTypes = [sourceType] } = app.status;
  const inputs: SourceInputs[] = [];
  const revisions = [];
  for (const { source, at } of sourcesOf(app)) {
    if (isGit(source) && VERSION_RANGE.test(source.targetRevision ?? ''))
      throw unsupported(`${at}.targetRevision`, 'it is a range of Git tags');
    const opened = await treeOf(source, context);
    const revision = opened?.commit ?? source.targetRevision;
    revisions.push({ revision, revisionUrl: opened?.url });
    const options = await context.memo(
      ['options', instanceName, source, at],
      async host => {
        const tree = isOnlyRef(source) ? undefined : await treeOf(source, host);
        return readOptions(source, { at, tree, instanceName });
      },
    );
    if (!options.plugin && sourceTypes[inputs.length] === 'Plugin')
      throw needsApi(`a config management plugin that Argo CD chose for ${at}`);
    inputs.push({
      source,
      at,
      options,
      revision: (namesRevision(options) && revision) || '',
    });
  }

  const { project, destination } = app.spec;
  const rendered = await context.memo(
    [instanceName, project, destination, inputs, buildOptions],
    async host => {
      const refs = new Map<string, Tree>();
      for (const { source } of inputs) {
        const tree = await treeOf(source, host);
        if (tree && source.ref) refs.set(source.ref, tree);
      }
      const states = [];
      for (const input of inputs)
        if (!isOnlyRef(input.source))
          states.push(await renderSource(app, input, refs, host, buildOptions));
      return combined(states, namespaceOf(app));
    },
  );
  return {
    desired: withManagedNamespace(rendered, app),
    ...revisions[leadingIndex(app)],
  };
}

function isOnlyRef(source: ApplicationSource): boolean {
  return isGit(source) && Boolean(source.ref) && !source.path;
}

/** Undefined for a source that is not in Git. */
async function treeOf<Opened extends Tree>(
  source: ApplicationSource,
  opener: { openRepository(url: string, ref?: string): Promise<Opened> },
): Promise<Opened | undefined> {
  const { repoURL, targetRevision = '' } = source;
  const ref = targetRevision === 'HEAD' ? undefined : targetRevision;
  return isGit(source) ? opener.openRepository(repoURL, ref) : undefined;
}

async function renderSource(
  app: Application,
  { source, at, options, revision }: SourceInputs,
  refs: Map<string, Tree>,
  host: RenderHost,
  buildOptions: string,
): Promise<DesiredState> {
  if (options.plugin)
    throw needsApi(`a config management plugin (${at}.plugin)`);
  const [named, second] = TOOLS.filter(tool => options[tool]);
  if (second)
    throw new SourceError(`${at} has options for both ${named} and ${second}`);
  const expand = buildEnvironment(app, source, revision);
  const tree = await treeOf(source, host);

  if (!tree) {
    if (!source.chart)
      throw needsApi(`an OCI artifact (${at}.repoURL without a chart)`);
    if (named && named !== 'helm')
      throw unsupported(`${at}.${named}`, 'the source is a chart');
    const chart = {
      repository: repositoryOf(source),
      name: source.chart,
      version: source.targetRevision || undefined,
    };
    return renderHelmSource(options.helm ?? {}, {
      app,
      chart,
      refs,
      expand,
      host,
    });
  }
  const path = source.path || '.';
  switch (named ?? (await detectSourceType(tree, path))) {
    case 'helm':
      return renderHelmSource(options.helm ?? {}, {
        app,
        chart: { tree, path },
        refs,
        expand,
        host,
      });
    case 'kustomize':
      requireHarmlessBuildOptions(buildOptions);
      return madeBy(
        { tool: 'kustomize', tree, path },
        await renderKustomizeSource(options.kustomize ?? {}, {
          tree,
          path,
          expand,
          host,
        }),
      );
    default:
      return madeBy(
        { tool: 'manifests', tree, path },
        await readDirectory(tree, path, options.directory ?? {}),
      );
  }
}

/** Of two definitions of one object, Argo CD deploys the last. */
function combined(states: DesiredState[], namespace: string): DesiredState {
  const objects = new Map<unknown, DeclaredObject>();
  for (const object of states.flatMap(state => state.objects)) {
    const { manifest } = object;
    // An object with a generated name replaces nothing.
    const key = manifest.metadata.name
      ? resourceKey({ namespace, ...refOf(manifest) })
      : object;
    objects.set(key, object);
  }
  return {
    objects: [...objects.values()],
    skippedFiles: states.flatMap(state => state.skippedFiles),
  };
}

function withManagedNamespace(
  desired: DesiredState,
  app: Application,
): DesiredState {
  if (!app.spec.syncPolicy?.managedNamespaceMetadata || !desired.objects.length)
    return desired;
  const namespace = {
    manifest: {
      apiVersion: 'v1',
      kind: 'Namespace',
      metadata: { name: namespaceOf(app) },
    },
    origin: 'spec.syncPolicy',
    excluded:
      'The labels and annotations of managedNamespaceMetadata are not compared',
  };
  return { ...desired, objects: [...desired.objects, namespace] };
}
