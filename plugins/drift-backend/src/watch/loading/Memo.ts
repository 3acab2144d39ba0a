import { LimitError, type RenderHost } from 'backstage-plugin-drift-engine';
import { createHash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { SharedSlots } from '../../util/SharedSlots';
import { RenderSlot } from './RenderSlot';
import { TreeReads } from './TreeReads';

// How long a result stands that rests on a version range or a download, which can change unseen.
const UNPINNED_LIFETIME_MS = 10 * 60_000;
const SLOW_FAILURE_MS = 10_000;
const EXACT_VERSION = /^v?\d+\.\d+\.\d+([-+][\w.+-]*)?$/;

const pulls = new SharedSlots();

export interface Host extends RenderHost {
  /** Whose share of the slots a render takes. */
  owner: string;
  /** Checks the scopes without downloading. */
  authorizeDownload(url: string): void;
}

interface Entry {
  result: Promise<unknown>;
  /** Each asks a host again, which also checks the scopes again, and tells whether the answer stands. */
  inputs: Array<(host: Host) => Promise<boolean>>;
  expiresAt: number;
}

/** One target's renders, each kept while its inputs stand. */
export class Memo {
  private readonly entries = new Map<string, Entry>();
  private readonly used = new Set<string>();

  /** With `remember`, the tools' output outlasts this process. */
  constructor(private readonly remember?: RenderHost['remember']) {}

  async get<T>(
    key: unknown,
    host: Host,
    render: (host: RenderHost) => Promise<T>,
  ): Promise<T> {
    // Keys may hold values from Secrets, and integers that JSON cannot.
    const id = createHash('sha256').update(serialize(key)).digest('hex');
    this.used.add(id);
    const known = this.entries.get(id);
    if (known && known.expiresAt > Date.now() && (await allStand(known, host)))
      return known.result as Promise<T>;

    const entry: Entry = {
      inputs: [],
      expiresAt: Infinity,
      result: Promise.resolve(),
    };
    this.entries.set(id, entry);
    entry.result = RenderSlot.run(host.owner, slot =>
      render({ ...tracking(host, entry, slot), remember: this.remember }).catch(
        error => {
          // A render that runs into its limits must not hold a slot at every scan.
          entry.expiresAt =
            error instanceof LimitError || slot.heldMs > SLOW_FAILURE_MS
              ? Date.now() + UNPINNED_LIFETIME_MS
              : 0;
          throw error;
        },
      ),
    );
    return entry.result as Promise<T>;
  }

  dropUnused(): void {
    for (const id of this.entries.keys())
      if (!this.used.has(id)) this.entries.delete(id);
    this.used.clear();
  }
}

function serialize(key: unknown): string {
  return JSON.stringify(key, (_name, value) =>
    typeof value === 'bigint' ? `${value}n` : value,
  );
}

async function allStand({ inputs }: Entry, host: Host): Promise<boolean> {
  for (const stands of inputs) if (!(await stands(host))) return false;
  return true;
}

function tracking(host: Host, entry: Entry, slot: RenderSlot): RenderHost {
  const track = async <T>(ask: (host: Host) => Promise<T>) => {
    const answer = await slot.waitAside(ask(host));
    entry.inputs.push(async later =>
      isDeepStrictEqual(await ask(later), answer),
    );
    return answer;
  };
  const unpin = () => (entry.expiresAt = Date.now() + UNPINNED_LIFETIME_MS);
  return {
    async openRepository(url, ref) {
      const treeReads = new TreeReads(
        await slot.waitAside(host.openRepository(url, ref)),
      );
      entry.inputs.push(async later =>
        treeReads.standsIn(await later.openRepository(url, ref)),
      );
      return treeReads.tree;
    },
    capabilities: among => track(asked => asked.capabilities(among)),
    chartAccess(repository, version) {
      if (!EXACT_VERSION.test(version ?? '')) unpin();
      return track(asked => asked.chartAccess(repository, version));
    },
    schedulePull: (repository, pull) =>
      slot.waitAside(pulls.run(repository, pull)),
    async download(url) {
      unpin();
      await track(async asked => asked.authorizeDownload(url));
      return slot.waitAside(host.download(url));
    },
  };
}
