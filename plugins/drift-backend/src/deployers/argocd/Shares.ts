import { type Manifest, SourceError } from 'backstage-plugin-drift-engine';
import { TargetError } from 'backstage-plugin-drift-node';
import { endsWithin } from '../../util/pacing';
import type { MayRead } from './access';
import { type Selector, parseSelector } from './annotations';

const LONGEST_WAIT_MS = 10_000;

interface Claim {
  selects?: Selector;
  mayRead: MayRead;
  firstSeenAt: number;
  seenAt: number;
  /** What the scopes said to the entity's load. Undefined until they have. */
  verdict?: 'passed' | 'refused';
  /** Resolves at the first verdict, or when the claim is withdrawn. */
  decided: Promise<void>;
  markDecided(): void;
}

function newClaim(firstSeenAt: number) {
  let markDecided!: () => void;
  const decided = new Promise<void>(resolve => (markDecided = resolve));
  return { firstSeenAt, decided, markDecided };
}

/** Which entities name which Application. Each scan renews an entity's claim. */
export class Shares {
  private readonly claims = new Map<string, Map<string, Claim>>();
  private readonly searches = new Set<Promise<unknown>>();
  private sweptAt = 0;

  constructor(private readonly lifetimeMs: number) {}

  /** For a search that may yet add claims. */
  searching<T>(search: Promise<T>): Promise<T> {
    this.searches.add(search);
    return search.finally(() => this.searches.delete(search));
  }

  /** Without `mayRead`, the scopes refuse the entity, and it has no claim. */
  claim(
    application: string,
    entityRef: string,
    { selector, mayRead }: { selector?: string; mayRead?: MayRead },
  ): void {
    this.sweep();
    const now = Date.now();
    const selects = selector ? parseSelector(selector) : undefined;
    const claims = this.claims.get(application) ?? new Map<string, Claim>();
    const claim = { ...(claims.get(entityRef) ?? newClaim(now)), seenAt: now };
    if (mayRead) claims.set(entityRef, { ...claim, selects, mayRead });
    else {
      claims.delete(entityRef);
      claim.markDecided();
    }
    this.claims.set(application, claims);
  }

  /** Runs an entity's load, which decides whether its claim counts. */
  async loading<T>(
    application: string,
    entityRef: string,
    load: () => Promise<T>,
  ): Promise<T> {
    const own = () => this.claims.get(application)?.get(entityRef);
    const decide = (verdict: Claim['verdict']) => {
      const claim = own();
      if (!claim) return;
      claim.verdict = verdict;
      claim.markDecided();
    };
    const isFirst = !own()?.verdict;
    const loaded = await load().catch(error => {
      // Another failure, such as a Git host that is down, moves no object.
      if (error instanceof TargetError) decide('refused');
      throw error;
    });
    decide('passed');
    if (isFirst) await Promise.allSettled([...this.searches]);
    return loaded;
  }

  /** For an entity that has loaded `objects`: which are its own, or undefined if all are. */
  async shareOf(
    application: string,
    entityRef: string,
    objects: Manifest[],
  ): Promise<Selector | undefined> {
    await this.awaitVerdicts(application);
    const selects = this.claims.get(application)?.get(entityRef)?.selects;
    const holders = this.claimsOn(application).filter(([, claim]) =>
      counts(claim, objects),
    );
    if (!selects || holders.every(([ref]) => ref === entityRef))
      return undefined;
    // Exactly one entity takes the objects that nobody selects.
    const isRest: Selector = object =>
      holders.every(([, claim]) => claim.selects && !claim.selects(object));
    const rest = objects.filter(object => isRest(object));
    const [taker] =
      holders.find(([, { mayRead }]) => rest.every(mayRead)) ?? holders[0];
    return object => selects(object) || (taker === entityRef && isRest(object));
  }

  /** A guess at the shares would open findings, only to resolve them a moment later. */
  private async awaitVerdicts(application: string): Promise<void> {
    const undecided = () =>
      this.claimsOn(application)
        .filter(
          ([, { verdict, firstSeenAt }]) =>
            !verdict && this.isFresh(firstSeenAt),
        )
        .map(([, { decided }]) => decided);
    const deadline = Date.now() + LONGEST_WAIT_MS;
    // Another entity may claim the Application while the known ones load.
    for (let open = undecided(); open.length; open = undecided()) {
      if (Date.now() >= deadline)
        throw new SourceError(
          'Another entity names this Application and has not loaded it yet, so its objects cannot be divided',
        );
      await endsWithin(Promise.all(open), deadline - Date.now());
    }
  }

  /** In alphabetical order. */
  private claimsOn(application: string): Array<[string, Claim]> {
    return [...(this.claims.get(application) ?? [])]
      .filter(([, { seenAt }]) => this.isFresh(seenAt))
      .sort(([a], [b]) => (a < b ? -1 : 1));
  }

  private isFresh(time: number): boolean {
    return Date.now() - time < this.lifetimeMs;
  }

  private sweep(): void {
    if (this.isFresh(this.sweptAt)) return;
    this.sweptAt = Date.now();
    for (const [application, claims] of this.claims) {
      for (const [ref, { seenAt }] of claims)
        if (!this.isFresh(seenAt)) claims.delete(ref);
      if (!claims.size) this.claims.delete(application);
    }
  }
}

/** An entity that may not read its objects must not take them from one that may. */
function counts(
  { verdict, selects, mayRead }: Claim,
  objects: Manifest[],
): boolean {
  const selected = objects.filter(object => selects?.(object));
  return (
    verdict === 'passed' &&
    (selected.length ? selected : objects).every(mayRead)
  );
}
