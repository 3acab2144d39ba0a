import {
  type ResourceRef,
  formatResource,
} from 'backstage-plugin-drift-engine';
import { type GrantSubject, coversResource, namespaceOf } from './coverage';
import { isListed } from './places';
import { TargetError } from './problems';
import type { Scope } from './scopes';
import { suggestScope } from './suggestScope';

/** The scopes that cover all that one load of a target has read so far. */
export class Grant {
  private readonly repositories = new Set<string>();
  private readonly refs = new Set<string>();

  constructor(
    private scopes: Scope[],
    private readonly target: {
      location: string;
      cluster: string;
      namespace: string;
      source?: { repository: string };
    },
  ) {
    const { location, cluster } = target;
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

  /** Charts and downloads have no ref. */
  requireRepository(repository: string, ref?: string): void {
    this.repositories.add(repository);
    if (ref) this.refs.add(ref);
    this.narrow('repositories', repository, `repository ${repository}`);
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
