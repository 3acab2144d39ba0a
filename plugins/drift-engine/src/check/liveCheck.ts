import { type Collection, collectionPath } from '../cluster/collection';
import type { Subscription, Watches } from '../cluster/watches';
import { AUTOSCALER_KINDS } from '../compare/autoscalers';
import { type Trace, traceField } from '../compare/trace';
import { ClusterError } from '../model/errors';
import type { FieldPath } from '../model/fieldPath';
import type { Finding } from '../model/finding';
import { type ResourceRef, resourceKey } from '../model/manifest';
import { Pending, whenAnswered } from '../model/Pending';
import { Checker } from './checker';
import { HealthJudge } from './HealthJudge';
import type { CheckOptions } from './options';
import type { Plan } from './plan';
import { TransientFindings } from './TransientFindings';
import type { ClusterReport } from './report';

const isAutoscaler = ({ type }: Collection) =>
  AUTOSCALER_KINDS.some(({ kind }) => kind === type.kind);

/**
 * Looks at the declared objects as they were at one moment.
 *
 * @public
 */
export type Tracer = (
  resource: ResourceRef,
  path: FieldPath,
) => Trace | 'absent' | 'undeclared';

/**
 * Follows one plan through watches, and says when its report may have changed.
 *
 * @public
 */
export class LiveCheck {
  private readonly checker: Checker;
  private readonly judge: HealthJudge;
  private readonly subscriptions = new Map<string, Subscription>();
  private plan?: Plan;
  /** The names that matter in each collection; all do in one that is absent here. */
  private names = new Map<string, Set<string>>();
  /** The same for the plan that is followed, and those that have been looked at since. */
  private readonly needed = new Set<Map<string, Set<string>>>();
  private readonly transient: TransientFindings;
  private wasSynced = false;
  private closed = false;

  constructor(
    private readonly watches: Watches,
    private readonly options: CheckOptions,
    private readonly onChange: () => void,
  ) {
    this.checker = new Checker(options);
    this.transient = new TransientFindings(this.checker, this.read);
    this.judge = new HealthJudge(watches.client, options, onChange);
  }

  /** Waits until a plan's objects are known. Tells whether the check is still open then. */
  async watch(plan: Plan, names = namesThatMatter(plan)): Promise<boolean> {
    this.needed.add(names);
    if (!this.closed)
      await Promise.all(
        plan.collections.map(collection => this.subscribe(collection).settle()),
      );
    return !this.closed;
  }

  /** Switches to a plan once its objects are known; until then `report` keeps to the last one. */
  async follow(plan: Plan): Promise<void> {
    const names = namesThatMatter(plan);
    if (!(await this.watch(plan, names))) return;
    await this.judge.warmUp(plan, this.read);
    // While the last plan's watches are still open.
    this.transient.catchUp();
    this.wasSynced = false;
    this.plan = plan;
    this.names = names;
    this.needed.clear();
    this.needed.add(names);
    this.keepOnly(new Set(plan.collections.map(collectionPath)));
  }

  /** Undefined before the first plan, and while an answer is pending. `onChange` then follows. */
  report(now: Date): ClusterReport | undefined {
    const { plan } = this;
    if (!plan || this.closed) return undefined;
    try {
      const pending = this.transient.catchUp();
      if (pending) throw pending;
      const report = this.judge.round(plan, now, healthOf =>
        this.checker.check(plan, this.read, { healthOf }),
      );
      this.wasSynced = report.sync === 'Synced';
      return report;
    } catch (error) {
      if (!(error instanceof Pending)) throw error;
      void error.answered.then(this.onChange);
      return undefined;
    }
  }

  /** Whether the last report was Synced, and another plan has the very same objects. */
  staysSyncedUnder({ objects, dropped }: Plan): boolean {
    const followed = this.plan;
    return (
      this.wasSynced &&
      !dropped.length &&
      objects.length === followed?.objects.length &&
      objects.every(
        ({ manifest }, index) => manifest === followed.objects[index].manifest,
      )
    );
  }

  /** The report that another plan would give, without health. Its watches last until the next `follow`. */
  async preview(plan: Plan): Promise<ClusterReport | undefined> {
    await this.watch(plan);
    return whenAnswered(() =>
      this.closed ? undefined : this.checker.check(plan, this.read),
    );
  }

  /** What differed after each event since the last call, oldest first, even if the next event undid it. */
  takeTransientFindings(): Finding[] {
    return this.transient.take();
  }

  tracer(): Tracer {
    const declared = new Map(
      this.plan?.objects.flatMap(({ resource, placement }) => {
        if (placement.is !== 'served' || this.closed) return [];
        const objects = this.subscribe(placement.collection).state();
        const live =
          objects instanceof ClusterError
            ? undefined
            : objects.get(resource.name);
        const { builtIn } = placement.traits.schema;
        return [[resourceKey(resource), { live, builtIn }] as const];
      }),
    );
    return (resource, path) => {
      const object = declared.get(resourceKey(resource));
      if (!object?.live) return object ? 'absent' : 'undeclared';
      return traceField(object.live, path, {
        ...this.options,
        builtIn: object.builtIn,
      });
    };
  }

  close(): void {
    this.closed = true;
    this.judge.close();
    this.keepOnly(new Set());
  }

  private readonly read = (collection: Collection) =>
    this.closed
      ? new ClusterError('No longer watching')
      : this.subscribe(collection).state();

  private subscribe(collection: Collection): Subscription {
    const path = collectionPath(collection);
    let subscription = this.subscriptions.get(path);
    if (!subscription) {
      subscription = this.watches.subscribe(
        collection,
        name => {
          if (name !== undefined) {
            if (this.names.get(path)?.has(name) === false) return;
            if (this.plan) this.transient.note(this.plan, collection, name);
          }
          this.onChange();
        },
        name =>
          [...this.needed].some(names => names.get(path)?.has(name)) ||
          isAutoscaler(collection),
      );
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
