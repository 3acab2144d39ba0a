import type { Knex } from 'knex';
import { randomUUID } from 'node:crypto';
import { type Redactor, redactorOf } from '../model/access/redactor';
import { seal, unseal } from '../util/cipher';

/** The redacted texts. They are kept, encrypted, so that they are recognised when they come back. */
export class Redactions {
  private readonly key: Buffer;
  private known = { sealed: '', redactor: redactorOf([]) };

  constructor(hexKey: string) {
    this.key = Buffer.from(hexKey, 'hex');
  }

  async read(knex: Knex): Promise<Redactor> {
    const rows: string[] = await knex('redactions')
      .orderBy('id')
      .pluck('sealed');
    if (rows.join() !== this.known.sealed) {
      const texts = rows.flatMap(
        row => unseal(this.key, row)?.toString() ?? [],
      );
      this.known = { sealed: rows.join(), redactor: redactorOf(texts) };
    }
    return this.known.redactor;
  }

  /** Gives its id. */
  async add(knex: Knex, text: string): Promise<string> {
    const id = randomUUID();
    await knex('redactions').insert({ id, sealed: seal(this.key, text) });
    return id;
  }

  async remove(knex: Knex, id: string): Promise<void> {
    await knex('redactions').where({ id }).delete();
  }
}
