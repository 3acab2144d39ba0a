import type { Refusal, ResourceRef } from 'backstage-plugin-drift-common';
import {
  formatResource,
  groupKindOf,
  groupOf,
} from 'backstage-plugin-drift-engine';
import { type GrantSubject, scopesCovering } from './coverage';
import { isListed } from './places';
import type { Scope, WriteScope } from './scopes';
import { suggestScope } from './suggestScope';

type Flag = Exclude<keyof WriteScope, 'namespaces'>;

export interface WriteRules {
  scopes: Scope[];
  deployerKinds: string[];
}

interface Need {
  namespaces: string[];
  flags: Flag[];
}

// Their objects tell a controller what to deploy, anywhere that the controller reaches.
const DEPLOYER_KIND =
  /^argoproj\.io\/(Application|ApplicationSet|AppProject)$|\.toolkit\.fluxcd\.io\//;

/** What the admin's scopes, as they are now, let Drift write for one target. One scope must cover it all. */
export class WriteGrant {
  private readonly rules: WriteRules;

  /** A target that has never been loaded has no subject, and so no grant. */
  constructor(
    { scopes, deployerKinds }: WriteRules,
    private readonly subject: GrantSubject | undefined,
  ) {
    const covering = subject ? scopesCovering(scopes, subject) : [];
    this.rules = { scopes: covering, deployerKinds };
  }

  /** Narrowed to the scopes that also cover what an earlier revision reads. */
  alsoCovering(earlier: GrantSubject): WriteGrant {
    return new WriteGrant(this.rules, earlier);
  }

  toObject(resource: ResourceRef): Refusal | undefined {
    return this.refusal(
      this.needOf([resource]),
      `write to ${formatResource(resource)}`,
    );
  }

  /** A sync writes all of the target's objects. */
  toSync(resources: ResourceRef[]): Refusal | undefined {
    return this.refusal(
      this.needOf(resources, ['deployers']),
      'ask for a sync',
    );
  }

  /** `deployers` covers a deployer's own objects wherever they are. Any other that is `marked` must be in scope. */
  toHold(
    namespaces: string[],
    marked: ResourceRef[] = [],
  ): Refusal | undefined {
    const need = this.needOf(
      marked.filter(resource => !DEPLOYER_KIND.test(groupKindOf(resource))),
      ['deployers'],
    );
    need.namespaces = [...new Set([...namespaces, ...need.namespaces])];
    return this.refusal(need, 'hold the deployer');
  }

  toOpenPullRequest(): Refusal | undefined {
    const need: Need = { namespaces: [], flags: ['pullRequests'] };
    return this.refusal(need, 'open pull requests');
  }

  private needOf(resources: ResourceRef[], flags: Flag[] = []): Need {
    const need = { namespaces: new Set<string>(), flags: new Set(flags) };
    for (const resource of resources) {
      const { apiVersion, namespace, name } = resource;
      const kind = groupKindOf(resource);
      // A Namespace's labels set its pod security level.
      if (kind === 'Namespace') need.namespaces.add(name);
      if (namespace) need.namespaces.add(namespace);
      else need.flags.add('clusterScoped');
      if (groupOf(apiVersion) === 'rbac.authorization.k8s.io')
        need.flags.add('rbac');
      if (DEPLOYER_KIND.test(kind) || this.rules.deployerKinds.includes(kind))
        need.flags.add('deployers');
    }
    return { namespaces: [...need.namespaces], flags: [...need.flags] };
  }

  private refusal(
    { namespaces, flags }: Need,
    what: string,
  ): Refusal | undefined {
    const isGranted = this.rules.scopes.some(
      ({ write, ...read }) =>
        flags.every(flag => write[flag]) &&
        namespaces.every(
          name =>
            isListed(write.namespaces, name) && isListed(read.namespaces, name),
        ),
    );
    if (isGranted) return undefined;
    const message = `No scope lets Drift ${what} for this entity. An admin can allow it under "write" in drift.scopes.`;
    if (!this.subject) return { message };
    const { location, repositories, cluster } = this.subject;
    const suggestedConfig = suggestScope({
      locations: [location],
      repositories,
      clusters: [cluster],
      namespaces,
      ...(flags.includes('clusterScoped') && { clusterScoped: true }),
      write: {
        ...(namespaces.length > 0 && { namespaces }),
        ...Object.fromEntries(flags.map(flag => [flag, true])),
      },
    });
    return { message, suggestedConfig };
  }
}
