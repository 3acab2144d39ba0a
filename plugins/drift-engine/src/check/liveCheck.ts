import { type Collection, collectionPath } from '../cluster/collection';
import type { Subscription, Watches } from '../cluster/watches';
import { type CheckOptions, Checker } from './checker';
import type { ClusterReport } from './report';
import type { Plan } from './plan';

/**
 * Follows one plan through watches, and says when its report may have changed.
 *
 * @public
 */
export class LiveCheck {
  private readonly checker: Checker;
  private readonly subscriptions = new Map<string, Subscription>();
  private plan?: Plan;
  /** The names that matter in each collection; all do in one that is absent here. */
  private names = new Map<string, Set<string>>();
  private closed = false;

  constructor(
    private readonly watches: Watches,
    options: CheckOptions,
    private readonly onChange: () => void,
  ) {
    this.checker = new Checker(options);
  }

  /** Switches to a plan once its objects are known; until then `report` keeps to the last one. */
  async follow(plan: Plan): Promise<void> {
    if (this.closed) return;
    await Promise.all(
      plan.collections.map(collection => this.subscribe(collection).settled),
    );
    this.plan = plan;
    this.names = namesThatMatter(plan);
    this.keepOnly(new Set(plan.collections.map(collectionPath)));
  }

  /** Undefined before the first plan. */
  report(now: Date): ClusterReport | undefined {
    if (!this.plan || this.closed) return undefined;
    return this.checker.check(
      this.plan,
      collection => this.subscribe(collection).state(),
      now,
    );
  }

  close(): void {
    this.closed = true;
    this.keepOnly(new Set());
  }

  private subscribe(collection: Collection): Subscription {
    const path = collectionPath(collection);
    let subscription = this.subscriptions.get(path);
    if (!subscription) {
      subscription = this.watches.subscribe(collection, name => {
        if (name === undefined || (this.names.get(path)?.has(name) ?? true))
          this.onChange();
      });
      this.subscriptions.set(path, subscription);
    }
    return subscription;
  }

  private keepOnly(paths: Set<string>): void {
    for (const [path, subscription] of this.subscriptions) {
      if (paths.has(path)) continue;
      subscription.close();
      this.subscriptions.delete(path);
    }
  }
}

function namesThatMatter({ objects, dropped }: Plan): Map<string, Set<string>> {
  const names = new Map<string, Set<string>>();
  const served = objects.flatMap(({ resource, placement }) =>
    placement.is === 'served' ? { resource, ...placement } : [],
  );
  for (const { resource, collection } of [...served, ...dropped]) {
    const path = collectionPath(collection);
    names.set(path, (names.get(path) ?? new Set<string>()).add(resource.name));
  }
  // Any autoscaler may come to target one of the objects.
  served
    .flatMap(({ autoscalers }) => autoscalers)
    .forEach(collection => names.delete(collectionPath(collection)));
  return names;
}
