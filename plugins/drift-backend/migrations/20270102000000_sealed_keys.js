/** @param {import('knex').Knex} knex */
exports.up = async function up(knex) {
  await knex.schema.createTable('sealed_keys', table => {
    table.comment(
      'The keys of the installation. A row is added if none opens.',
    );
    table.increments('id');
    table.string('salt', 32).notNullable();
    table
      .text('copies')
      .notNullable()
      .comment('JSON: one encrypted copy for each credential of the portal');
  });
  await knex.schema.createTable('redactions', table => {
    table.comment('Texts that are removed from all that is stored');
    table.string('id', 36).primary();
    table.text('sealed').notNullable().comment('Encrypted');
  });
};

/** @param {import('knex').Knex} knex */
exports.down = async function down(knex) {
  await knex.schema.dropTable('redactions');
  await knex.schema.dropTable('sealed_keys');
};
