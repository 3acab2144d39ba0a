import type {
  AuthService,
  BackstageCredentials,
  BackstageServicePrincipal,
  PermissionsService,
  UserInfoService,
} from '@backstage/backend-plugin-api';
import type { Entity } from '@backstage/catalog-model';
import { NotAllowedError, NotFoundError } from '@backstage/errors';
import { catalogEntityReadPermission } from '@backstage/plugin-catalog-common/alpha';
import type { CatalogService } from '@backstage/plugin-catalog-node';
import {
  type BasicPermission,
  type ResourcePermission,
  AuthorizeResult,
} from '@backstage/plugin-permission-common';
import { type Caller, isAmong, policyRefusal } from '../../model/access/people';
import { ownersOf } from '../../model/listing';
import { inBatches } from '../../util/batches';
import { memoize } from '../../util/memoize';
import { shareReads } from '../../util/shareReads';
import { type LookUp, Directory } from './Directory';
import { Policy } from './Policy';

const notInCatalog = (entityRef: string) =>
  new NotFoundError(`${entityRef} is not in the catalog`);

/** Asks the catalog and the permission policy what a caller may see and do. */
export class Access {
  readonly directory: Directory;
  readonly policy: Policy;

  /** With Drift's own credentials. */
  private readonly lookUp = shareReads(async entityRefs => {
    const { auth, catalog } = this.options;
    const credentials = await auth.getOwnServiceCredentials();
    return (await catalog.getEntitiesByRefs({ entityRefs }, { credentials }))
      .items;
  });

  // Each request has a credentials object of its own.
  private readonly lookUps = new WeakMap<BackstageCredentials, LookUp>();

  constructor(
    private readonly options: {
      auth: AuthService;
      catalog: CatalogService;
      permissions: PermissionsService;
      userInfo: UserInfoService;
      admins: string[];
      auditors: string[];
      auditorSubjects: string[];
    },
  ) {
    this.directory = new Directory(this.lookUp, options.userInfo);
    this.policy = new Policy(options.permissions);
  }

  /**
   * The entity, if the catalog shows it to the caller and the policy allows the permission on it.
   * Pass `hidden` where the caller has not named the entity, so that the refusal does not either.
   */
  async entity(
    credentials: BackstageCredentials,
    entityRef: string,
    permission: ResourcePermission,
    hidden?: NotFoundError,
  ): Promise<Entity> {
    const [entity, isAllowed] = await Promise.all([
      this.find(credentials, entityRef),
      this.policy.allows(credentials, entityRef, permission),
    ]);
    if (!entity) throw hidden ?? notInCatalog(entityRef);
    if (!isAllowed) throw new NotAllowedError(policyRefusal(permission));
    return entity;
  }

  /** Like `entity`, for a service whose token may not reach the catalog. */
  async admitService(
    credentials: BackstageCredentials<BackstageServicePrincipal>,
    entityRef: string,
    permission: ResourcePermission,
  ): Promise<Entity> {
    if (!(await this.policy.allows(credentials, entityRef, permission)))
      throw new NotAllowedError(policyRefusal(permission));
    const entity = await this.lookUp(entityRef);
    if (!entity) throw notInCatalog(entityRef);
    return entity;
  }

  /** Undefined if the catalog lacks the entity. */
  async ownersOf(
    entityRef: string,
    credentials?: BackstageCredentials,
  ): Promise<string[] | undefined> {
    const entity = await this.lookUpFor(credentials)(entityRef);
    return entity && ownersOf(entity);
  }

  /** Those that the catalog has now, whoever may see them. */
  async inCatalog(entityRefs: string[]): Promise<string[]> {
    return this.shownTo(
      await this.options.auth.getOwnServiceCredentials(),
      entityRefs,
    );
  }

  /** Like `entity` for many, with undefined in place of a refusal. */
  entities(
    credentials: BackstageCredentials,
    entityRefs: string[],
    permission: ResourcePermission,
  ): Promise<Array<Entity | undefined>> {
    return inBatches(entityRefs, async batch => {
      const [readsAll, allowed] = await Promise.all([
        this.readsWholeCatalog(credentials),
        this.policy.allowedOf(credentials, batch, permission),
      ]);
      const { items } = readsAll
        ? { items: await Promise.all(batch.map(this.lookUpFor(credentials))) }
        : await this.options.catalog.getEntitiesByRefs(
            { entityRefs: batch, fields: ['kind', 'metadata', 'relations'] },
            { credentials },
          );
      return batch.map((ref, index) =>
        allowed.includes(ref) ? items[index] : undefined,
      );
    });
  }

  /** Of items whose entities are known to be in the catalog, those that the caller may see. Without conditions, none is looked up. */
  async visible<Item extends { entityRef: string }>(
    credentials: BackstageCredentials,
    items: Item[],
    permission: ResourcePermission,
  ): Promise<Item[]> {
    if (await this.seesAll(credentials, permission)) return items;
    const allowed = await this.policy.allowedOf(
      credentials,
      items.map(({ entityRef }) => entityRef),
      permission,
    );
    const kept = new Set(
      (await this.readsWholeCatalog(credentials))
        ? allowed
        : await this.shownTo(credentials, allowed),
    );
    return items.filter(({ entityRef }) => kept.has(entityRef));
  }

  /** Whether the caller has a permission on every entity, without conditions. */
  async seesAll(
    credentials: BackstageCredentials,
    permission: ResourcePermission,
  ): Promise<boolean> {
    const [readsAll, { result }] = await Promise.all([
      this.readsWholeCatalog(credentials),
      this.policy.decide(credentials, permission),
    ]);
    return readsAll && result === AuthorizeResult.ALLOW;
  }

  async caller(credentials: BackstageCredentials): Promise<Caller> {
    const { auth, admins, auditors, auditorSubjects } = this.options;
    if (!auth.isPrincipal(credentials, 'user')) {
      const isAuditor =
        auth.isPrincipal(credentials, 'service') &&
        auditorSubjects.includes(credentials.principal.subject);
      return { identities: [], isAdmin: false, isAuditor };
    }
    const membership = await this.directory.ofCaller(credentials);
    return {
      ...membership,
      userRef: credentials.principal.userEntityRef.toLowerCase(),
      isAdmin: isAmong(membership, admins),
      isAuditor: isAmong(membership, auditors),
    };
  }

  async requireAdmin(
    credentials: BackstageCredentials,
    permission: BasicPermission,
  ): Promise<Caller> {
    if (!(await this.policy.has(credentials, permission)))
      throw new NotAllowedError(policyRefusal(permission));
    const caller = await this.caller(credentials);
    if (!caller.isAdmin)
      throw new NotAllowedError('Only a Drift admin can do this');
    return caller;
  }

  /** A service's token may be restricted in ways that only the catalog knows. */
  private async readsWholeCatalog(
    credentials: BackstageCredentials,
  ): Promise<boolean> {
    if (!this.options.auth.isPrincipal(credentials, 'user')) return false;
    const { result } = await this.policy.decide(
      credentials,
      catalogEntityReadPermission,
    );
    return result === AuthorizeResult.ALLOW;
  }

  private async find(
    credentials: BackstageCredentials,
    entityRef: string,
  ): Promise<Entity | undefined> {
    const [readsAll, entity] = await Promise.all([
      this.readsWholeCatalog(credentials),
      this.lookUpFor(credentials)(entityRef),
    ]);
    return readsAll
      ? entity
      : this.options.catalog.getEntityByRef(entityRef, { credentials });
  }

  /** Asks for each entity once in a request. */
  private lookUpFor(credentials?: BackstageCredentials): LookUp {
    if (!credentials) return this.lookUp;
    if (!this.lookUps.has(credentials))
      this.lookUps.set(credentials, memoize(this.lookUp));
    return this.lookUps.get(credentials)!;
  }

  private shownTo(
    credentials: BackstageCredentials,
    entityRefs: string[],
  ): Promise<string[]> {
    return inBatches(entityRefs, async batch => {
      const { items } = await this.options.catalog.getEntitiesByRefs(
        { entityRefs: batch, fields: ['kind'] },
        { credentials },
      );
      return batch.filter((_, index) => items[index]);
    });
  }
}
