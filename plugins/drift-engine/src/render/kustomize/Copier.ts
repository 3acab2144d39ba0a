import { randomUUID } from 'node:crypto';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join, posix, relative } from 'node:path';
import { SourceError } from '../../model/errors';
import {
  type JsonMap,
  canonicalText,
  getList,
  getString,
  isMap,
} from '../../model/json';
import { parseDocuments } from '../../sources/parseDocuments';
import { Stage, withinTree } from '../Stage';
import {
  KUSTOMIZATION_FILES,
  listTreeFolder,
  parseYamlMap,
  readTreeFile,
} from '../files';
import type { RenderHost, Tree } from '../host';
import { type HelmFlags, inflateCharts } from './helmCharts';
import {
  type Reference,
  isInline,
  kustomizationReferences,
  pluginReferences,
} from './references';
import { parseRemote } from './remote';

export type Edit = (
  kustomization: JsonMap | undefined,
) => JsonMap | Promise<JsonMap>;

/** Kustomize reads no file outside a kustomization's folder, so those get a place in it that no source can name. */
function guestFile(folder: string, name: string): string {
  return join(folder, `guest-${randomUUID()}`, name);
}

/** Copies kustomizations, and only what they name, to where the tool will read them. */
export class Copier {
  private readonly stage = new Stage();
  private readonly roots = new Map<string, string>();
  private readonly copied = new Set<string>();
  /** Of the kustomizations that are being copied, outermost first. */
  private readonly namespaces: Array<string | undefined> = [];

  constructor(
    private readonly scratch: string,
    private readonly host: RenderHost,
    /** Without it, `helmCharts` is refused. */
    private readonly helm?: HelmFlags,
  ) {}

  /** Copies a kustomization with all that it names, and gives its place in the copy. */
  async kustomization(tree: Tree, path: string, edit?: Edit): Promise<string> {
    const folder = this.placeOf(tree, path);
    if (this.copied.has(folder)) return folder;
    this.copied.add(folder);
    const name = (await listTreeFolder(tree, path))?.find(candidate =>
      KUSTOMIZATION_FILES.includes(candidate),
    );
    const file = posix.join(path, name ?? KUSTOMIZATION_FILES[0]);
    const written = name
      ? parseYamlMap((await readTreeFile(tree, file)) ?? '', file)
      : undefined;
    const kustomization = edit ? structuredClone(await edit(written)) : written;
    if (!kustomization)
      throw new SourceError(`${path} has no kustomization.yaml`);
    const { helmCharts, helmGlobals, ...others } = kustomization;
    const copy = this.helm ? others : kustomization;
    this.namespaces.push(getString(kustomization, 'namespace'));
    for (const reference of kustomizationReferences(copy, file))
      await this.follow(tree, path, reference);
    if (this.helm && helmCharts) {
      const items = await inflateCharts(kustomization, {
        tree,
        path,
        namespace: this.namespaces.find(Boolean),
        flags: this.helm,
        host: this.host,
      });
      const charts = await this.write(
        guestFile(folder, 'charts.yaml'),
        items.map(item => `---\n${canonicalText(item)}\n`).join(''),
      );
      copy.resources = [
        ...getList(copy, 'resources'),
        `./${relative(folder, charts)}`,
      ];
    }
    this.namespaces.pop();
    await this.write(join(folder, KUSTOMIZATION_FILES[0]), canonicalText(copy));
    return folder;
  }

  private async follow(
    tree: Tree,
    base: string,
    reference: Reference,
  ): Promise<void> {
    const { role, target } = reference;
    const remote = isInline(target) ? undefined : parseRemote(target);
    const folder = this.placeOf(tree, base);
    let place: string;
    if (role === 'plugin') {
      place = await this.write(
        guestFile(folder, 'plugins.yaml'),
        await this.plugins(tree, base, target),
      );
    } else if (!remote) {
      place = await this.local(tree, withinTree(base, target), role, folder);
    } else if ('url' in remote) {
      place = await this.write(
        guestFile(folder, 'download.yaml'),
        await this.host.download(remote.url),
      );
    } else {
      const other = await this.host.openRepository(
        remote.repository,
        remote.ref,
      );
      place = await this.local(
        other,
        withinTree('.', remote.path),
        role,
        folder,
      );
    }
    // With the dot, no name can read as a URL.
    reference.replace(`./${relative(folder, place)}`);
  }

  private async local(
    tree: Tree,
    path: string,
    role: Reference['role'],
    folder: string,
  ): Promise<string> {
    if (await listTreeFolder(tree, path)) {
      if (role === 'resource') return this.kustomization(tree, path);
      throw new SourceError(`${path} is not a file`);
    }
    if (KUSTOMIZATION_FILES.includes(posix.basename(path))) {
      // It could take the place of the checked copy.
      throw new SourceError(
        `${path} is named as a file; name its folder instead`,
      );
    }
    const own = this.placeOf(tree, path);
    const place = own.startsWith(join(folder, '/'))
      ? own
      : guestFile(folder, posix.basename(path));
    await tree.withFiles(
      checkout => this.stage.copy(checkout, path, place),
      path,
    );
    return place;
  }

  private async plugins(
    tree: Tree,
    base: string,
    target: string,
  ): Promise<string> {
    const file = isInline(target)
      ? posix.join(base, KUSTOMIZATION_FILES[0])
      : withinTree(base, target);
    if (
      !isInline(target) &&
      (parseRemote(target) || (await listTreeFolder(tree, file)))
    ) {
      throw new SourceError(
        `${target}: generators and transformers are supported only as local files or inline`,
      );
    }
    const text = isInline(target)
      ? target
      : ((await readTreeFile(tree, file)) ?? '');
    const configs = parseDocuments(text, file).map(({ value }) =>
      isMap(value) ? value : {},
    );
    for (const reference of configs.flatMap(config =>
      pluginReferences(config, file),
    ))
      await this.follow(tree, base, reference);
    return configs.map(config => `---\n${canonicalText(config)}\n`).join('');
  }

  private placeOf({ id }: Tree, path: string): string {
    if (!this.roots.has(id))
      this.roots.set(id, join(this.scratch, `tree-${this.roots.size}`));
    return join(this.roots.get(id)!, path);
  }

  private async write(
    file: string,
    content: string | Uint8Array,
  ): Promise<string> {
    this.stage.count(posix.basename(file), content.length);
    await mkdir(dirname(file), { recursive: true });
    await writeFile(file, content);
    return file;
  }
}
