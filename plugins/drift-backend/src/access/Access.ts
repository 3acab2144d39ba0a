import type {
  AuthService,
  BackstageCredentials,
  BackstageServicePrincipal,
  PermissionsService,
  UserInfoService,
} from '@backstage/backend-plugin-api';
import {
  type Entity,
  RELATION_CHILD_OF,
  RELATION_MEMBER_OF,
  RELATION_OWNED_BY,
} from '@backstage/catalog-model';
import { NotAllowedError, NotFoundError } from '@backstage/errors';
import type { CatalogService } from '@backstage/plugin-catalog-node';
import {
  AuthorizeResult,
  type BasicPermission,
  type Permission,
  type ResourcePermission,
} from '@backstage/plugin-permission-common';

/** How a caller stands to an entity. */
export interface Standing {
  /** Absent for a service. */
  userRef?: string;
  isOwner: boolean;
  isAdmin: boolean;
}

function related(entity: Entity | undefined, ...types: string[]): string[] {
  return (entity?.relations ?? [])
    .filter(({ type }) => types.includes(type))
    .map(({ targetRef }) => targetRef.toLowerCase());
}

export function ownersOf(entity: Entity | undefined): string[] {
  return related(entity, RELATION_OWNED_BY);
}

/** Asks the catalog and the permission framework what a caller may see and do. */
export class Access {
  constructor(
    private readonly options: {
      auth: AuthService;
      catalog: CatalogService;
      permissions: PermissionsService;
      userInfo: UserInfoService;
      admins: string[];
    },
  ) {}

  /** The entity, if the catalog shows it to the caller and the policy allows the permission on it. */
  async entity(
    credentials: BackstageCredentials,
    entityRef: string,
    permission: ResourcePermission,
  ): Promise<Entity> {
    const entity = await this.find(credentials, entityRef);
    await this.require(credentials, entityRef, permission);
    return entity;
  }

  /** Like `entity`, for a service whose token may not reach the catalog. */
  async admitService(
    credentials: BackstageCredentials<BackstageServicePrincipal>,
    entityRef: string,
    permission: ResourcePermission,
  ): Promise<void> {
    await this.require(credentials, entityRef, permission);
    await this.find(
      await this.options.auth.getOwnServiceCredentials(),
      entityRef,
    );
  }

  private async find(
    credentials: BackstageCredentials,
    entityRef: string,
  ): Promise<Entity> {
    const entity = await this.options.catalog.getEntityByRef(entityRef, {
      credentials,
    });
    if (!entity) throw new NotFoundError(`${entityRef} is not in the catalog`);
    return entity;
  }

  private async require(
    credentials: BackstageCredentials,
    entityRef: string,
    permission: ResourcePermission,
  ): Promise<void> {
    const [allowed] = await this.allows(credentials, [
      { permission, resourceRef: entityRef },
    ]);
    if (!allowed) throw new NotAllowedError(policyRefusal(permission));
  }

  /** Like `entity` for many, with undefined in place of a refusal. */
  async entities(
    credentials: BackstageCredentials,
    entityRefs: string[],
    permission: ResourcePermission,
  ): Promise<Array<Entity | undefined>> {
    if (!entityRefs.length) return [];
    const [{ items }, allowed] = await Promise.all([
      this.options.catalog.getEntitiesByRefs(
        { entityRefs, fields: ['kind', 'metadata', 'relations'] },
        { credentials },
      ),
      this.allows(
        credentials,
        entityRefs.map(resourceRef => ({ permission, resourceRef })),
      ),
    ]);
    return items.map((entity, index) => (allowed[index] ? entity : undefined));
  }

  async allows(
    credentials: BackstageCredentials,
    requests: Array<{ permission: ResourcePermission; resourceRef: string }>,
  ): Promise<boolean[]> {
    const decisions = await this.options.permissions.authorize(requests, {
      credentials,
    });
    return decisions.map(({ result }) => result === AuthorizeResult.ALLOW);
  }

  async standing(
    credentials: BackstageCredentials,
    entity?: Entity,
  ): Promise<Standing> {
    if (!this.options.auth.isPrincipal(credentials, 'user'))
      return { isOwner: false, isAdmin: false };
    const userRef = credentials.principal.userEntityRef.toLowerCase();
    const identities = await this.identitiesOf(credentials, userRef);
    return {
      userRef,
      isOwner: ownersOf(entity).some(owner => identities.has(owner)),
      isAdmin: this.options.admins.some(admin => identities.has(admin)),
    };
  }

  async requireAdmin(
    credentials: BackstageCredentials,
    permission: BasicPermission,
  ): Promise<void> {
    const [{ result }] = await this.options.permissions.authorize(
      [{ permission }],
      { credentials },
    );
    if (result !== AuthorizeResult.ALLOW)
      throw new NotAllowedError(policyRefusal(permission));
    const { isAdmin } = await this.standing(credentials);
    if (!isAdmin) throw new NotAllowedError('Only a Drift admin can do this');
  }

  /** The user, their groups and those groups' parents, as the catalog has them now. */
  private async identitiesOf(
    credentials: BackstageCredentials,
    userRef: string,
  ): Promise<Set<string>> {
    const { auth, catalog, userInfo } = this.options;
    const asService = { credentials: await auth.getOwnServiceCredentials() };
    const user = await catalog.getEntityByRef(userRef, asService);
    // Some portals sign users in without a catalog entry; then the sign-in names their groups.
    let groups = user
      ? related(user, RELATION_MEMBER_OF)
      : (await userInfo.getUserInfo(credentials)).ownershipEntityRefs.map(ref =>
          ref.toLowerCase(),
        );
    const identities = new Set([userRef]);
    while (groups.length) {
      groups.forEach(group => identities.add(group));
      const { items } = await catalog.getEntitiesByRefs(
        { entityRefs: groups, fields: ['relations'] },
        asService,
      );
      groups = items
        .flatMap(group => related(group, RELATION_CHILD_OF))
        .filter(parent => !identities.has(parent));
    }
    return identities;
  }
}

export function policyRefusal(permission: Permission): string {
  return `The permission policy does not grant you ${permission.name}`;
}
