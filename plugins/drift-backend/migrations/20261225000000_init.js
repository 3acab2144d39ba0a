// Times are ISO 8601 text in UTC, which sorts and reads back the same on SQLite and PostgreSQL.
const TIME = 24;
const REF = 512;

/** @param {import('knex').Knex} knex */
exports.up = async function up(knex) {
  await knex.schema.createTable('settings', table => {
    table.string('key').primary();
    table.text('value').notNullable();
  });

  await knex.schema.createTable('entities', table => {
    table.comment(
      'Each write locks its entity here, so that its changes happen one after the other',
    );
    table.string('entity_ref', REF).primary();
  });

  await knex.schema.createTable('targets', table => {
    table.string('entity_ref', REF).notNullable();
    table.string('name').notNullable();
    table.primary(['entity_ref', 'name']);
    table
      .boolean('active')
      .notNullable()
      .comment('False once the catalog no longer names it');
    table
      .boolean('reported')
      .notNullable()
      .defaultTo(false)
      .comment('True if another system posts it; the catalog then has no say');
    table.integer('position').notNullable();
    table
      .text('description')
      .notNullable()
      .comment('JSON: source, cluster and namespace');
    table.text('problem').comment('JSON: why the last check failed');
    table.string('checked_at', TIME);
    table.text('result').comment('JSON: the last check that worked');
    table.string('result_at', TIME);
  });

  await knex.schema.createTable('findings', table => {
    table.string('id', 32).primary();
    table.string('entity_ref', REF).notNullable();
    table.string('target').notNullable();
    table.string('live_hash', 64).notNullable();
    table
      .text('difference')
      .notNullable()
      .comment('JSON, with sensitive values hidden');
    table.string('first_seen_at', TIME).notNullable();
    table.index(['entity_ref', 'target']);
  });

  await knex.schema.createTable('unassigned', table => {
    table.comment('Unmanaged objects that no entity answers for');
    table.string('id', 1024).primary();
    table.string('cluster').notNullable();
    table.string('namespace').notNullable();
    table.text('difference').notNullable().comment('JSON');
    table.index(['cluster', 'namespace']);
  });

  await knex.schema.createTable('exceptions', table => {
    table.string('id', 36).primary();
    table.string('entity_ref', REF).notNullable().index();
    table.string('kind').notNullable();
    table.string('state').notNullable();
    table.text('reason').notNullable();
    table.string('expires_at', TIME).notNullable();
    table
      .text('findings')
      .notNullable()
      .comment('JSON: the findings as requested, with their hashes');
    table.string('requested_by', REF).notNullable();
    table.string('requested_at', TIME).notNullable();
    table.string('decided_by', REF);
    table.string('decided_at', TIME);
    table.text('decision_comment');
    table.string('revoked_by', REF);
    table.text('revoke_comment');
    table.string('closed_at', TIME);
    table.index(['state', 'expires_at']);
  });

  await knex.schema.createTable('journal', table => {
    table.bigIncrements('id');
    table.string('at', TIME).notNullable();
    table.string('type').notNullable();
    table.string('entity_ref', REF).notNullable();
    table.string('actor', REF);
    table.text('details').notNullable().comment('JSON');
    table.index(['entity_ref', 'id']);
  });
};

/** @param {import('knex').Knex} knex */
exports.down = async function down(knex) {
  for (const table of [
    'journal',
    'exceptions',
    'unassigned',
    'findings',
    'targets',
    'entities',
    'settings',
  ]) {
    await knex.schema.dropTable(table);
  }
};
