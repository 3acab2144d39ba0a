import { posix } from 'node:path';
import { formatPath } from '../model/fieldPath';
import { type Json, type JsonMap, getList, getString } from '../model/json';
import type { Manifest } from '../model/manifest';
import {
  KUSTOMIZATION_FILES,
  parseYamlMap,
  readTreeFile,
} from '../render/files';
import type { Tree } from '../render/host';
import { CannotAdopt } from './CannotAdopt';
import type { Change, FieldChange } from './Change';
import { type Edit, fileEdit, filesBelow, openFile } from './files';
import { parseImage } from './images';
import {
  editsInPlace,
  newManifestFile,
  withoutNamespace,
} from './manifestEdits';
import { put } from './operations';
import { jsonPatchOf, mergePatchOf } from './patches';
import { toYaml } from './writeYaml';
import type { YamlFile } from './YamlFile';

const textsAt = (kustomization: Json, ...keys: string[]) =>
  keys
    .flatMap(key => getList(kustomization, key))
    .map(item => getString(item, 'path') ?? item)
    .filter(item => typeof item === 'string');

export async function openKustomization(tree: Tree, folder: string) {
  for (const name of KUSTOMIZATION_FILES) {
    const file = await openFile(tree, posix.join(folder, name));
    if (file) return file;
  }
  return undefined;
}

async function requireUnshared(tree: Tree, folder: string): Promise<void> {
  for (const path of await filesBelow(tree, '.')) {
    if (!KUSTOMIZATION_FILES.includes(posix.basename(path))) continue;
    const other = await readTreeFile(tree, path)
      .then(text => parseYamlMap(text ?? '', path))
      // What cannot be read builds on nothing.
      .catch(() => ({}));
    const buildsOnIt = textsAt(other, 'resources', 'bases').some(
      entry => posix.join(path, '..', entry, '.') === folder,
    );
    if (buildsOnIt)
      throw new CannotAdopt(
        `${folder} is a base of ${path}, and Drift edits no shared base. Give this environment an overlay of its own`,
      );
  }
}

/** The name before the overlay's prefix and suffix. */
function innerName(kustomization: JsonMap, name: string): string {
  const prefix = getString(kustomization, 'namePrefix') ?? '';
  const suffix = getString(kustomization, 'nameSuffix') ?? '';
  return name.startsWith(prefix) && name.endsWith(suffix)
    ? name.slice(prefix.length, name.length - suffix.length)
    : name;
}

/** The overlay with one of its own settings changed. `images` and `replicas` win over any patch. */
function* withSetting(
  kustomization: JsonMap,
  name: string,
  { object, path, desired, value }: FieldChange,
): Generator<Json | undefined> {
  const entries = (key: string) => getList(kustomization, key).entries();
  const isOwn = (entry: Json) =>
    [name, object.resource.name].includes(getString(entry, 'name') ?? '');
  if (formatPath(path) === 'spec.replicas')
    for (const [n, entry] of entries('replicas'))
      if (isOwn(entry))
        yield put(kustomization, ['replicas', n, 'count'], value);

  if (path.at(-1) === 'image' && typeof value === 'string') {
    const { name: oldName } = parseImage(String(desired));
    const { name: image, tag: newTag, digest } = parseImage(value);
    for (const [n, entry] of entries('images')) {
      const written = getString(entry, 'name');
      if ((getString(entry, 'newName') ?? written) !== oldName) continue;
      const newName = image === written ? undefined : image;
      const setting = { ...(entry as JsonMap), newName, newTag, digest };
      yield put(kustomization, ['images', n], setting);
    }
  }

  if (object.resource.kind === 'ConfigMap' && path[0] === 'data')
    for (const [n, entry] of entries('configMapGenerator')) {
      const at = getList(entry, 'literals').findIndex(literal =>
        String(literal).startsWith(`${path[1]}=`),
      );
      const literal = value === undefined ? value : `${path[1]}=${value}`;
      const place = ['configMapGenerator', n, 'literals', at];
      if (isOwn(entry) && at >= 0) yield put(kustomization, place, literal);
    }
}

/** Edits inside the overlay's folder, the smallest first. */
export async function* overlayEdits(
  tree: Tree,
  file: YamlFile,
  change: Change,
): AsyncGenerator<Edit> {
  const folder = posix.dirname(file.path);
  await requireUnshared(tree, folder);
  const kustomization = file.valueOf(0) as JsonMap;
  const rewritten = (after: Json) => fileEdit(file, file.with(0, after));
  const withEntry = (key: string, entry: Json) =>
    rewritten({
      ...kustomization,
      [key]: [...getList(kustomization, key), entry],
    });

  if (change.is === 'import') {
    const name = innerName(kustomization, change.manifest.metadata.name!);
    const named = put(change.manifest, ['metadata', 'name'], name) as Manifest;
    const manifest = kustomization.namespace ? withoutNamespace(named) : named;
    const added = await newManifestFile(tree, folder, manifest);
    const listed = withEntry('resources', posix.basename(added.path));
    yield { tree, files: [added, listed] };
    return;
  }

  const { resource } = change.object;
  const name = innerName(kustomization, resource.name);
  if (change.is === 'field')
    for (const after of withSetting(kustomization, name, change))
      yield { tree, files: [rewritten(after!)] };

  const lists = ['resources', 'patchesStrategicMerge', 'patches'];
  for (const entry of textsAt(kustomization, ...lists).reverse()) {
    // A file in a subfolder may belong to a base.
    if (!/^(\.\/)?(patches\/)?[^/\n]+\.(ya?ml|json)$/.test(entry)) continue;
    const own = await openFile(tree, posix.join(folder, entry));
    if (!own) continue;
    for (const edit of editsInPlace(own, { ...resource, name }, change)) {
      const resources = getList(kustomization, 'resources');
      const at = edit.after === undefined ? resources.indexOf(entry) : -1;
      const unlisted = () => put(kustomization, ['resources', at], undefined)!;
      yield { tree, files: at < 0 ? [edit] : [edit, rewritten(unlisted())] };
    }
  }

  // Kustomize reads the name as a regular expression.
  const pattern = name.replace(/[^\w:.-]/g, '\\$&');
  const target = { kind: resource.kind, name: pattern };
  const patches = [
    mergePatchOf(change, name),
    ...(change.is === 'field' ? [jsonPatchOf(change)] : []),
  ];
  for (const namespace of new Set([undefined, resource.namespace]))
    for (const patch of patches) {
      const entry = {
        target: { ...target, namespace },
        patch: `${toYaml(patch)}\n`,
      };
      yield { tree, files: [withEntry('patches', entry)] };
    }
}
