import {
  type Json,
  type Manifest,
  type ObjectWrite,
  canonicalText,
  parseJson,
} from 'backstage-plugin-drift-engine';
import { hkdfSync } from 'node:crypto';
import { gunzipSync, gzipSync } from 'node:zlib';
import { UnprocessableError } from '../../model/errors';
import type { HashedFinding } from '../../model/finding';
import { seal, unseal } from '../../util/cipher';

/** An object before and after a write, with all its values. */
export type Snapshot = Partial<
  Pick<ObjectWrite, 'type' | 'quotable' | 'manager' | 'heirs'>
> & {
  before?: Manifest;
  after?: Manifest;
  /** For the journal, should the backend stop before it has the entry. */
  findings?: HashedFinding[];
};

/** Encrypts snapshots with a key that the database does not hold. Each opens only under its own write's id. */
export class Snapshots {
  constructor(private readonly secret: string | undefined) {}

  seal(id: string, snapshot: Snapshot): string {
    return seal(this.keyFor(id), gzipSync(canonicalText(snapshot as Json)));
  }

  /** Undefined if another key sealed it. */
  open(id: string, stored: string): Snapshot | undefined {
    const zipped = this.secret && unseal(this.keyFor(id), stored);
    return zipped
      ? (parseJson(gunzipSync(zipped).toString()) as Snapshot)
      : undefined;
  }

  private keyFor(id: string): Buffer {
    if (!this.secret)
      throw new UnprocessableError(
        'Drift cannot write without a key for its snapshots. An admin can set one in drift.writes.snapshotKey.',
      );
    return Buffer.from(hkdfSync('sha256', this.secret, id, 'snapshot', 32));
  }
}
