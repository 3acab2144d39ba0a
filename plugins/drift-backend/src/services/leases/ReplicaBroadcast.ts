import type { Knex } from 'knex';
import { randomUUID } from 'node:crypto';
import { addRecheck, readRechecks } from '../../database/rechecks';
import { MINUTE_MS, shift } from '../../util/durations';

const KEPT_MS = MINUTE_MS;

/** Hands each request to every replica, since any may watch what it concerns. A lost one waits for the next scan. */
export class ReplicaBroadcast<Request> {
  private handled = new Set<string>();
  private readonly sent = new Set<string>();

  constructor(
    private readonly knex: Knex,
    private readonly peers: { hasPeers: boolean },
    private readonly handle: (request: Request) => void,
  ) {}

  async send(request: Request): Promise<void> {
    this.handle(request);
    if (!this.peers.hasPeers) return;
    const id = randomUUID();
    const at = new Date().toISOString();
    this.sent.add(id);
    await addRecheck(
      this.knex,
      { id, at, request: JSON.stringify(request) },
      shift(at, -KEPT_MS),
    );
  }

  async receive(): Promise<void> {
    if (!this.peers.hasPeers) return;
    const since = shift(new Date().toISOString(), -KEPT_MS);
    const rows = await readRechecks(this.knex, since);
    for (const { id, request } of rows)
      if (!this.sent.delete(id) && !this.handled.has(id))
        this.handle(JSON.parse(request));
    this.handled = new Set(rows.map(({ id }) => id));
  }
}
