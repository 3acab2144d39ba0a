import type {
  BackstageCredentials,
  PermissionsService,
} from '@backstage/backend-plugin-api';
import {
  type BasicPermission,
  type PolicyDecision,
  type ResourcePermission,
  AuthorizeResult,
} from '@backstage/plugin-permission-common';
import DataLoader from 'dataloader';
import { BATCH_SIZE, inBatches } from '../../util/batches';

interface Question {
  permission: ResourcePermission;
  resourceRef: string;
}

/** What one request has asked. Questions that are asked together go out as one. */
interface Questions {
  general: DataLoader<ResourcePermission, PolicyDecision, string>;
  particular: DataLoader<Question, boolean>;
}

/** Asks the permission framework. No answer outlives the request that it was given for. */
export class Policy {
  // Each request has a credentials object of its own.
  private readonly asked = new WeakMap<BackstageCredentials, Questions>();

  constructor(private readonly permissions: PermissionsService) {}

  /** The answer for all resources, which may be a condition. */
  decide(
    credentials: BackstageCredentials,
    permission: ResourcePermission,
  ): Promise<PolicyDecision> {
    return this.questionsOf(credentials).general.load(permission);
  }

  /** The entities on which a permission is allowed. */
  async allowedOf(
    credentials: BackstageCredentials,
    entityRefs: string[],
    permission: ResourcePermission,
  ): Promise<string[]> {
    const { result } = await this.decide(credentials, permission);
    if (result !== AuthorizeResult.CONDITIONAL)
      return result === AuthorizeResult.ALLOW ? entityRefs : [];
    const { particular } = this.questionsOf(credentials);
    const allowed = await inBatches(entityRefs, batch =>
      Promise.all(
        batch.map(resourceRef => particular.load({ permission, resourceRef })),
      ),
    );
    return entityRefs.filter((_, index) => allowed[index]);
  }

  async allows(
    credentials: BackstageCredentials,
    entityRef: string,
    permission: ResourcePermission,
  ): Promise<boolean> {
    const allowed = await this.allowedOf(credentials, [entityRef], permission);
    return allowed.length > 0;
  }

  async has(
    credentials: BackstageCredentials,
    permission: BasicPermission,
  ): Promise<boolean> {
    const [{ result }] = await this.permissions.authorize([{ permission }], {
      credentials,
    });
    return result === AuthorizeResult.ALLOW;
  }

  private questionsOf(credentials: BackstageCredentials): Questions {
    const questions: Questions = this.asked.get(credentials) ?? {
      general: new DataLoader(
        permissions =>
          this.permissions.authorizeConditional(
            permissions.map(permission => ({ permission })),
            { credentials },
          ),
        { cacheKeyFn: ({ name }) => name },
      ),
      particular: new DataLoader(
        async batch =>
          (await this.permissions.authorize([...batch], { credentials })).map(
            ({ result }) => result === AuthorizeResult.ALLOW,
          ),
        { cache: false, maxBatchSize: BATCH_SIZE },
      ),
    };
    this.asked.set(credentials, questions);
    return questions;
  }
}
