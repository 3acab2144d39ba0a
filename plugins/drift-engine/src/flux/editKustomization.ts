import { posix } from 'node:path';
import { SourceError } from '../model/errors';
import { type JsonMap, getList, getString, isMap } from '../model/json';
import type { Tree } from '../render/host';
import { fromRoot } from './gitRepository';
import { isInside, listFiles } from './listFiles';
import type { KustomizationSpec } from './specs';

const KUSTOMIZATION_FILE = /^(kustomization\.ya?ml|Kustomization)$/;

/** The kustomization that Flux builds: the folder's own or a generated one, with the spec laid over it. */
export async function editKustomization(
  written: JsonMap | undefined,
  spec: KustomizationSpec,
  artifact: Tree,
): Promise<JsonMap> {
  const path = fromRoot(spec.path);
  const filesIn = async (folder: string) =>
    (await artifact.withFiles(root => listFiles(root, folder), folder)).filter(
      file => isInside(file, folder),
    );
  const base = written ?? {
    resources: findResources(path, await filesIn(path)),
  };
  const components = [];
  for (const component of spec.components)
    if (
      !spec.ignoreMissingComponents ||
      (await filesIn(posix.join(path, component))).length
    )
      components.push(component);
  const images = getList(base, 'images').filter(isMap);
  for (const image of spec.images) {
    const index = images.findIndex(
      known => getString(known, 'name') === image.name,
    );
    if (index < 0) images.push(image);
    else images[index] = image;
  }
  return {
    ...base,
    namespace: spec.targetNamespace || base.namespace,
    namePrefix: spec.namePrefix || base.namePrefix,
    nameSuffix: spec.nameSuffix || base.nameSuffix,
    patches: [...getList(base, 'patches'), ...spec.patches],
    components: [...getList(base, 'components'), ...components],
    images,
  };
}

/** Every YAML file below the path; a folder with a kustomization of its own is taken whole. */
function findResources(path: string, files: string[]): string[] {
  const below = files.map(file =>
    posix.relative(posix.join('/', path), `/${file}`),
  );
  const bases = below
    .filter(file => KUSTOMIZATION_FILE.test(posix.basename(file)))
    .map(file => posix.dirname(file));
  const resources = [...bases, ...below.filter(file => /\.ya?ml$/.test(file))]
    .filter(resource => !bases.some(base => isInside(resource, base)))
    .map(resource => `./${resource}`);
  if (!resources.length) throw new SourceError(`${path} holds no YAML files`);
  return resources.sort();
}
