import {
  type ResourceRef,
  formatResource,
  toHttpUrl,
} from 'backstage-plugin-drift-engine';
import { TargetError } from 'backstage-plugin-drift-node';
import { type GrantSubject, coversResource, namespaceOf } from './coverage';
import { hostOf } from './hosts';
import { isListed } from './places';
import { type Scope, isNamed } from './scopes';
import { suggestScope } from './suggestScope';

/** The scopes that cover all that one load of a target has read so far. */
export class Grant {
  private repositories = new Set<string>();
  private refs = new Set<string>();
  private readonly vouchedHosts = new Set<string | undefined>();
  private readonly vouchedNamespaces = new Set<string>();

  constructor(
    private scopes: Scope[],
    private readonly target: {
      location: string;
      cluster: string;
      namespace: string;
      source?: { repository: string };
    },
    private readonly isConfiguredHost: (url: string) => boolean,
  ) {
    const { location, cluster } = target;
    // The catalog has read the entity from there.
    this.vouchedHosts.add(hostOf(location.replace(/^url:/, '')));
    this.narrow(
      'locations',
      location,
      `anything, as it was registered from ${location}`,
    );
    this.narrow('clusters', cluster, `cluster ${cluster}`);
  }

  get subject(): GrantSubject {
    const { location, cluster } = this.target;
    const repositories = [...this.repositories].sort();
    return { location, cluster, repositories, refs: [...this.refs].sort() };
  }

  /** Takes what a deployer's object names. */
  vouchFor(named: { repositories: string[]; namespaces: string[] }): void {
    named.repositories.forEach(url =>
      this.vouchedHosts.add(hostOf(toHttpUrl(url))),
    );
    named.namespaces.forEach(name => this.vouchedNamespaces.add(name));
  }

  isVouched(namespace: string): boolean {
    return this.vouchedNamespaces.has(namespace);
  }

  /** Whether a scope grants it by name, and not by a bare `*`. An empty name stands for cluster-scoped objects. */
  names(namespace: string): boolean {
    return this.scopes.some(scope =>
      namespace ? isNamed(scope.namespaces, namespace) : scope.clusterScoped,
    );
  }

  /** An empty name stands for cluster-scoped objects. */
  coversNamespace(namespace: string): boolean {
    return this.covers({
      apiVersion: 'v1',
      kind: 'Namespace',
      name: namespace,
    });
  }

  /** Charts and downloads have no ref. A refusal changes nothing, so a source may go on without the repository. */
  requireRepository(repository: string, ref?: string): void {
    const { scopes, repositories, refs } = this;
    this.repositories = new Set(repositories).add(repository);
    if (ref) this.refs = new Set(refs).add(ref);
    try {
      this.narrowToRepository(repository, ref);
    } catch (error) {
      Object.assign(this, { scopes, repositories, refs });
      throw error;
    }
  }

  private narrowToRepository(repository: string, ref?: string): void {
    this.narrow('repositories', repository, `repository ${repository}`);
    const host = hostOf(repository);
    if (
      host &&
      !this.vouchedHosts.has(host) &&
      !this.isConfiguredHost(repository)
    ) {
      this.scopes = this.scopes.filter(scope =>
        isNamed(scope.repositories, repository),
      );
      if (!this.scopes.length)
        throw this.refusal(
          `repository ${repository}: a bare * covers only the hosts that the portal or a deployer has configured`,
        );
    }
    if (ref) this.narrow('refs', ref, `ref ${ref}`);
  }

  covers(resource: ResourceRef): boolean {
    return coversResource(this.scopes, resource);
  }

  requireResources(resources: ResourceRef[]): void {
    const outside = resources.find(resource => !this.covers(resource));
    if (!outside) return;
    const namespaces = resources.map(namespaceOf);
    const place = namespaceOf(outside)
      ? `namespace ${namespaceOf(outside)}`
      : 'cluster-scoped objects';
    throw this.refusal(`${place}, as ${formatResource(outside)} needs`, {
      namespaces: [
        ...new Set(namespaces.filter(namespace => namespace !== undefined)),
      ],
      ...(namespaces.includes(undefined) && { clusterScoped: true }),
    });
  }

  private narrow(
    key: 'locations' | 'clusters' | 'repositories' | 'refs',
    value: string,
    what: string,
  ): void {
    this.scopes = this.scopes.filter(scope => isListed(scope[key], value));
    if (!this.scopes.length) throw this.refusal(what);
  }

  private refusal(what: string, needs: Partial<Scope> = {}): TargetError {
    const { location, cluster, namespace, source } = this.target;
    const scope = {
      locations: [location],
      repositories: this.repositories.size
        ? [...this.repositories]
        : [source?.repository ?? '*'],
      ...(this.refs.size && { refs: [...this.refs] }),
      clusters: [cluster],
      namespaces: [namespace],
      ...needs,
    };
    return new TargetError(
      `No scope lets this entity read ${what}. An admin can add one to drift.scopes.`,
      suggestScope(scope),
    );
  }
}
