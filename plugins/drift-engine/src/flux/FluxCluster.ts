import { isForbidden, SourceError } from '../model/errors';
import { get, isMap } from '../model/json';
import type { Manifest } from '../model/manifest';
import type { ObjectLister } from '../sources/deployment';

const versions = (group: string, ...names: string[]) =>
  names.map(name => `${group}.toolkit.fluxcd.io/${name}`);
const SOURCE_VERSIONS = versions('source', 'v1', 'v1beta2');

/** Newest first. */
const API_VERSIONS = {
  Kustomization: versions('kustomize', 'v1', 'v1beta2'),
  HelmRelease: versions('helm', 'v2', 'v2beta2', 'v2beta1'),
  GitRepository: SOURCE_VERSIONS,
  HelmChart: SOURCE_VERSIONS,
  HelmRepository: SOURCE_VERSIONS,
  OCIRepository: SOURCE_VERSIONS,
  ConfigMap: ['v1'],
  Secret: ['v1'],
};

export type FluxKind = keyof typeof API_VERSIONS;

/** @public */
export interface FluxReference<Of extends FluxKind = FluxKind> {
  kind: Of;
  namespace: string;
  name: string;
}

export const namespaceOf = ({ metadata }: Manifest) => metadata.namespace ?? '';

export const titleOf = ({ kind, metadata }: Manifest) =>
  `${kind} ${metadata.namespace}/${metadata.name}`;

/**
 * One cluster's Flux objects, at the newest API version that it serves.
 *
 * @public
 */
export class FluxCluster {
  /** The values of each Secret that `readData` has read, by `namespace/name`. */
  readonly secretsRead = new Map<string, string[]>();
  /** The GitRepositories, HelmRepositories and OCIRepositories that `require` has read. */
  readonly sourcesRead: Manifest[] = [];

  constructor(
    private readonly reader: ObjectLister,
    readonly name: string,
  ) {}

  /** Empty if the cluster does not serve the kind. */
  async list(
    kind: FluxKind,
    namespace?: string,
    namePrefix?: string,
  ): Promise<Manifest[]> {
    for (const apiVersion of API_VERSIONS[kind]) {
      const objects = await this.reader.listObjects({
        cluster: this.name,
        apiVersion,
        kind,
        namespace,
        namePrefix,
      });
      if (objects) return objects;
    }
    return [];
  }

  async require(reference: FluxReference): Promise<Manifest> {
    const object = await this.find(reference);
    if (object?.kind.endsWith('Repository')) this.sourcesRead.push(object);
    if (object) return object;
    const { kind, namespace, name } = reference;
    throw new SourceError(`${kind} ${namespace}/${name} does not exist`);
  }

  /** The decoded entries; undefined for an optional object that does not exist. */
  async readData(
    reference: FluxReference<'ConfigMap' | 'Secret'> & { optional?: boolean },
  ): Promise<Map<string, string> | undefined> {
    const { kind, namespace, name, optional } = reference;
    const object = await (
      optional ? this.find(reference) : this.require(reference)
    ).catch(error => {
      if (!isForbidden(error)) throw error;
      throw new SourceError(
        `Flux takes values from ${kind} ${namespace}/${name}, and Drift has no access to ${kind}s in that namespace`,
      );
    });
    const data = get(object, 'data');
    const encoding = kind === 'Secret' ? 'base64' : 'utf8';
    const entries = new Map(
      Object.entries(isMap(data) ? data : {}).map(([key, value]) => [
        key,
        Buffer.from(String(value ?? ''), encoding).toString(),
      ]),
    );
    if (kind === 'Secret')
      this.secretsRead.set(`${namespace}/${name}`, [...entries.values()]);
    return object && entries;
  }

  private async find({ kind, namespace, name }: FluxReference) {
    const objects = await this.list(kind, namespace, name);
    return objects.find(({ metadata }) => metadata.name === name);
  }
}
