import { type Entity, stringifyEntityRef } from '@backstage/catalog-model';
import type { ClusterReader, SourceTarget } from 'backstage-plugin-drift-node';
import { ownersOf } from '../../model/listing';
import { ClaimError } from '../../model/problems';
import { scopesCovering } from '../../model/scopes/coverage';
import { Grant } from '../../model/scopes/Grant';
import { locationOf } from '../../model/scopes/location';
import type { Scope } from '../../model/scopes/scopes';
import type { TargetDescription } from '../../model/target';
import type { Claims } from '../../services/Claims';

export interface AccessServices {
  claims: Claims;
  isConfiguredHost(url: string): boolean;
  scopes: Scope[];
}

/** What one target may read, by the admin's scopes and its entity's claims. */
export class TargetAccess {
  constructor(
    private readonly services: AccessServices,
    private readonly target: {
      entity(): Entity;
      name: string;
      description: TargetDescription;
      found?: SourceTarget;
      reader(): ClusterReader;
    },
  ) {}

  get owner(): string {
    return ownersOf(this.target.entity())[0] ?? '';
  }

  /** Throws if no scope covers the entity's location and the cluster. */
  newGrant(): Grant {
    const { scopes, isConfiguredHost } = this.services;
    return new Grant(scopes, this.place, isConfiguredHost);
  }

  /** Of `namespaces`, those that the entity is confirmed in, whether or not its source can be read. */
  async confirmedOf(namespaces: string[]): Promise<string[]> {
    return scopesCovering(this.services.scopes, this.place).length
      ? this.claim(this.newGrant(), [], namespaces)
      : [];
  }

  /** Gives the namespaces that are confirmed, and throws if a `needed` one is not. What no scope covers is left to the grant. */
  async claim(
    grant: Grant,
    needed: string[],
    others: string[] = [],
  ): Promise<string[]> {
    const entity = this.target.entity();
    const covered = [...new Set([...needed, ...others])].filter(name =>
      grant.coversNamespace(name),
    );
    const open = await this.services.claims.assess(
      {
        entityRef: stringifyEntityRef(entity),
        owner: this.owner,
        target: `${this.target.description.sourceType} ${this.target.name}`,
        grant,
        reader: this.target.reader(),
      },
      covered,
    );
    const blocking = open.filter(({ namespace = '' }) =>
      needed.includes(namespace),
    );
    if (blocking.length) throw new ClaimError(blocking);
    return covered.filter(
      name => !open.some(({ namespace = '' }) => namespace === name),
    );
  }

  private get place() {
    const { found, description } = this.target;
    const { cluster = '', namespace = '', source } = found ?? description;
    return {
      location: locationOf(this.target.entity()),
      cluster,
      namespace,
      source,
    };
  }
}
