import { posix } from 'node:path';
import { SourceError } from '../../model/errors';
import { type JsonMap, get, getList, isMap } from '../../model/json';
import { listTreeFolder } from '../../render/files';
import type { RenderHost, Tree } from '../../render/host';
import { renderKustomize } from '../../render/kustomize/renderKustomize';
import type { DesiredState } from '../../sources/desiredState';
import { unsupported } from '../parse';
import type { Expand } from './buildEnvironment';
import type { KustomizeOptions } from './options';

/** Makes the changes that Argo CD makes with `kustomize edit`, then builds. */
export async function renderKustomizeSource(
  options: KustomizeOptions,
  {
    tree,
    path,
    expand,
    host,
  }: { tree: Tree; path: string; expand: Expand; host: RenderHost },
): Promise<DesiredState> {
  if (options.version)
    throw unsupported(
      'kustomize.version',
      'Drift runs one version of kustomize',
    );
  const components: string[] = [];
  for (const component of options.components ?? []) {
    const isMissing =
      options.ignoreMissingComponents &&
      (await listTreeFolder(tree, posix.join(path, component)).then(
        () => false,
        () => true,
      ));
    if (!isMissing) components.push(component);
  }
  const edit = (written: JsonMap | undefined) => {
    if (!written) throw new SourceError(`${path} has no kustomization.yaml`);
    return edited(written, { ...options, components }, expand);
  };
  const { kubeVersion, apiVersions } = options;
  const helm = {
    kubeVersion: kubeVersion || undefined,
    apiVersions: apiVersions?.length ? apiVersions : undefined,
  };
  return renderKustomize({ tree, path, edit, helm }, host);
}

function edited(
  written: JsonMap,
  options: KustomizeOptions,
  expand: Expand,
): JsonMap {
  const result = { ...written };
  const { images = [], replicas = [], patches = [], components = [] } = options;
  const append = (key: string, items: JsonMap[] | string[]) => {
    if (items.length) result[key] = [...getList(result, key), ...items];
  };
  const setByName = (key: string, item: JsonMap) => {
    result[key] = [
      ...getList(result, key).filter(other => get(other, 'name') !== item.name),
      item,
    ];
  };
  const addPairs = (
    key: string,
    pairs: JsonMap,
    force: boolean | undefined,
  ) => {
    const present = result[key];
    const taken = Object.keys(pairs).find(
      name => get(present, name) !== undefined,
    );
    if (taken && !force)
      throw new SourceError(
        `kustomize.${key}: the kustomization already sets ${taken}, which Argo CD refuses unless forced`,
      );
    result[key] = { ...(isMap(present) && present), ...pairs };
  };
  const expanded = (pairs: Record<string, string>) =>
    Object.fromEntries(
      Object.entries(pairs).map(([key, value]) => [key, expand(value)]),
    );

  for (const key of ['namePrefix', 'nameSuffix', 'namespace'] as const)
    if (options[key]) result[key] = options[key];
  for (const image of images)
    setByName('images', parseImage(expand(image), result));
  for (const replica of replicas) setByName('replicas', replica);
  append('patches', patches);
  append(
    'components',
    components.filter(
      component => !getList(written, 'components').includes(component),
    ),
  );
  const { commonLabels, commonAnnotations } = options;
  if (commonLabels && options.labelWithoutSelector)
    append('labels', [
      {
        pairs: expanded(commonLabels),
        includeTemplates: options.labelIncludeTemplates ?? false,
      },
    ]);
  else if (commonLabels)
    addPairs('commonLabels', expanded(commonLabels), options.forceCommonLabels);
  if (commonAnnotations)
    addPairs(
      'commonAnnotations',
      options.commonAnnotationsEnvsubst
        ? expanded(commonAnnotations)
        : commonAnnotations,
      options.forceCommonAnnotations,
    );
  return result;
}

/** Reads `[old=]new[:tag][@digest]`, in which `*` keeps what the kustomization has. */
function parseImage(text: string, kustomization: JsonMap): JsonMap {
  const [, old, image, newTag, digest] =
    /^(?:([^=]+)=)?([^@=]+?)(?::([^:/@]+))?(?:@(.+))?$/.exec(text) ?? [];
  if (!image)
    throw new SourceError(
      `kustomize.images: ${JSON.stringify(text)} is not an image`,
    );
  const name = old ?? image;
  const present = getList(kustomization, 'images').find(
    other => get(other, 'name') === name,
  );
  const parts = Object.entries({ newName: old && image, newTag, digest }).map(
    ([key, value]) => [key, value === '*' ? get(present, key) : value],
  );
  return { name, ...Object.fromEntries(parts.filter(([, value]) => value)) };
}
