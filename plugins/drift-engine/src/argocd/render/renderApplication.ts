import { join } from 'node:path';
import { SourceError } from '../../model/errors';
import { refOf, resourceKey } from '../../model/manifest';
import { detectSourceType } from '../../render/files';
import type { RenderHost, Tree } from '../../render/host';
import { type JsonnetVariable, renderJsonnet } from '../../render/jsonnet';
import { withScratch } from '../../render/runTool';
import { SubmoduleMounts } from '../../render/submodules';
import type { SourceAccess } from '../../sources/deployment';
import {
  type DeclaredObject,
  type DesiredState,
  madeBy,
} from '../../sources/desiredState';
import {
  type Application,
  type ApplicationSource,
  type RenderedApplication,
  instanceNameOf,
  isGit,
  namespaceOf,
  repositoryOf,
  sourcesOf,
} from '../application';
import { unsupported } from '../parse';
import { buildEnvironment, namesRevision } from './buildEnvironment';
import { requireHarmlessBuildOptions } from './buildOptions';
import { readDirectory } from './directory';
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

const TOOLS = ['helm', 'kustomize', 'directory'] as const;

/** What only Argo CD can render. */
export class NeedsApi extends SourceError {
  constructor(readonly what: string) {
    super(
      `Drift cannot render ${what}. Configure argocd.appLocatorMethods, so that it can ask Argo CD.`,
    );
  }
}

export interface RenderSettings {
  /** `kustomize.buildOptions` of `argocd-cm`. */
  buildOptions?: string;
  /** Argo CD's Jsonnet is another implementation, so it is asked where it can be. */
  hasApi?: boolean;
}

/** The commit that each source's ref is at; for a chart, its version. */
export async function readRevisions(
  app: Application,
  context: SourceAccess,
): Promise<RenderedApplication['revisions']> {
  const revisions = [];
  for (const { source } of sourcesOf(app)) {
    const opened = await treeOf(source, context);
    const revision = opened?.commit ?? source.targetRevision;
    revisions.push({ revision, revisionUrl: opened?.url });
  }
  return revisions;
}

/** Renders every source as Argo CD's repository server would. */
export async function renderApplication(
  app: Application,
  context: SourceAccess,
  settings: RenderSettings = {},
): Promise<RenderedApplication> {
  const instanceName = instanceNameOf(app);
  const { sourceType, sourceTypes = [sourceType] } = app.status;
  const revisions = await readRevisions(app, context);
  const inputs: SourceInputs[] = [];
  for (const [index, { source, at }] of sourcesOf(app).entries()) {
    const options = await context.memo(
      ['options', instanceName, source, at],
      host =>
        withMounts(isOnlyRef(source) ? [] : [source], host, ([mounts]) =>
          readOptions(source, { at, tree: mounts?.tree, instanceName }),
        ),
    );
    if (options.plugin)
      throw new NeedsApi(`a config management plugin (${at}.plugin)`);
    if (sourceTypes[index] === 'Plugin')
      throw new NeedsApi(
        `a config management plugin that Argo CD chose for ${at}`,
      );
    const revision = namesRevision(options) && revisions[index].revision;
    inputs.push({ source, at, options, revision: revision || '' });
  }

  const { project, destination } = app.spec;
  const sources = inputs.map(({ source }) => source);
  const rendered = await context.memo(
    [instanceName, project, destination, inputs, settings],
    host =>
      withMounts(sources, host, async mounts => {
        const refs = new Map<string, Tree>();
        sources.forEach(({ ref }, index) => {
          if (ref && mounts[index]) refs.set(ref, mounts[index].tree);
        });
        const states = [];
        for (const [index, input] of inputs.entries())
          if (!isOnlyRef(input.source))
            states.push(
              await renderSource(input, mounts[index], {
                app,
                refs,
                host,
                settings,
              }),
            );
        return combined(states, namespaceOf(app));
      }),
  );
  return { desired: withManagedNamespace(rendered, app), revisions };
}

/** Gives `use` the files of each source that is in Git, with their submodules. */
function withMounts<T>(
  sources: ApplicationSource[],
  host: RenderHost,
  use: (mounts: Array<SubmoduleMounts | undefined>) => Promise<T>,
): Promise<T> {
  return withScratch(async scratch => {
    const mounts: Array<SubmoduleMounts | undefined> = [];
    for (const [index, source] of sources.entries()) {
      const tree = await treeOf(source, host);
      const folder = join(scratch, String(index));
      mounts.push(
        tree &&
          (await SubmoduleMounts.of(tree, {
            url: source.repoURL,
            folder,
            host,
          })),
      );
    }
    return use(mounts).finally(() => mounts.forEach(one => one?.close()));
  });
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
  { source, at, options, revision }: SourceInputs,
  mounts: SubmoduleMounts | undefined,
  {
    settings,
    ...shared
  }: {
    app: Application;
    refs: Map<string, Tree>;
    host: RenderHost;
    settings: RenderSettings;
  },
): Promise<DesiredState> {
  const [named, second] = TOOLS.filter(tool => options[tool]);
  if (second)
    throw new SourceError(`${at} has options for both ${named} and ${second}`);
  const expand = buildEnvironment(shared.app, source, revision);
  const context = { ...shared, expand };

  if (!mounts) {
    if (!source.chart)
      throw new NeedsApi(`an OCI artifact (${at}.repoURL without a chart)`);
    if (named && named !== 'helm')
      throw unsupported(`${at}.${named}`, 'the source is a chart');
    const chart = {
      repository: repositoryOf(source),
      name: source.chart,
      version: source.targetRevision || undefined,
    };
    return renderHelmSource(options.helm ?? {}, { ...context, chart });
  }
  const { tree } = mounts;
  const path = source.path || '.';
  switch (named ?? (await detectSourceType(tree, path))) {
    case 'helm':
      await mounts.mountBelow(path);
      return renderHelmSource(options.helm ?? {}, {
        ...context,
        chart: { tree, path },
      });
    case 'kustomize':
      requireHarmlessBuildOptions(settings.buildOptions ?? '');
      return madeBy(
        { tool: 'kustomize', tree, path },
        await renderKustomizeSource(options.kustomize ?? {}, {
          ...context,
          tree,
          path,
        }),
      );
    default:
      return readDirectory(mounts, path, options.directory ?? {}, file => {
        if (settings.hasApi) throw new NeedsApi('Jsonnet');
        const { libs = [], extVars, tlas } = options.directory?.jsonnet ?? {};
        const expanded = (variables: JsonnetVariable[] = []) =>
          variables.map(one => ({ ...one, value: expand(one.value) }));
        return renderJsonnet({
          tree,
          file,
          libraries: [path, ...libs.map(lib => lib.replace(/^\/+/, ''))],
          extVars: expanded(extVars),
          tlas: expanded(tlas),
        });
      });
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
