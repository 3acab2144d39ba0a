import type { LoggerService } from '@backstage/backend-plugin-api';
import type { Knex } from 'knex';
import { randomBytes, scryptSync } from 'node:crypto';
import { seal, unseal } from '../util/cipher';
import { lock } from './dialect';
import { eraseDeleted } from './eraseDeleted';

/** In hex. */
export interface Keys {
  /** Of the hashes by which a live value is recognised. */
  hashKey: string;
  /** Encrypts the redacted texts. */
  redactionKey: string;
}

interface Row {
  id: number;
  salt: string;
  copies: string;
}

const randomHex = (bytes: number) => randomBytes(bytes).toString('hex');

function openRow({ copies }: Row, wrappers: Buffer[]): Keys | undefined {
  const text = (JSON.parse(copies) as string[])
    .flatMap(copy => wrappers.map(wrapper => unseal(wrapper, copy)))
    .find(Boolean);
  return text && JSON.parse(text.toString());
}

/**
 * The installation's random keys. They are stored encrypted under each of `secrets`, so that any
 * one opens them and the others can be rotated.
 */
export async function loadKeys(
  knex: Knex,
  secrets: string[],
  logger: Pick<LoggerService, 'error'>,
): Promise<Keys> {
  const { keys, wasInClear } = await knex.transaction(async tx => {
    await lock(tx, 'keys');
    const table = () => tx<Row>('sealed_keys');
    const rows = await table().orderBy('id');
    const salt = rows[0]?.salt ?? randomHex(16);
    const wrappers = secrets.map(secret => scryptSync(secret, salt, 32));
    const row = rows.find(candidate => openRow(candidate, wrappers));
    if (rows.length && !row)
      logger.error(
        "None of the portal's credentials opens Drift's keys, so it has made new ones: accepted values need a new approval, and redacted texts can show again. To undo this, start once with one of the earlier credentials.",
      );

    // Release 0.1 kept its key in clear, and its hashes must stay valid.
    const inClear = () => tx('settings').where({ key: 'hashKey' });
    const clear: { value: string } | undefined = await inClear().first();
    await inClear().delete();
    const opened = (row && openRow(row, wrappers)) ?? {
      hashKey: clear?.value ?? randomHex(32),
      redactionKey: randomHex(32),
    };
    const copies = JSON.stringify(
      wrappers.map(wrapper => seal(wrapper, JSON.stringify(opened))),
    );
    if (row) await table().where({ id: row.id }).update({ copies });
    else await table().insert({ salt, copies });
    return { keys: opened, wasInClear: Boolean(clear) };
  });
  if (wasInClear) await eraseDeleted(knex, ['settings']);
  return keys;
}
