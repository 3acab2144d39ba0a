/** @param {import('knex').Knex} knex */
exports.up = async function up(knex) {
  await knex.schema.createTable('redacted_findings', table => {
    table.comment('Findings whose values stay hidden, also when they reopen');
    table.string('finding_id', 24).primary();
    table.string('entity_ref', 512).notNullable().index();
  });
  await knex
    .into(knex.raw('redacted_findings (finding_id, entity_ref)'))
    .insert(
      knex('findings').where({ redacted: true }).select('id', 'entity_ref'),
    );
};

/** @param {import('knex').Knex} knex */
exports.down = async function down(knex) {
  await knex.schema.dropTable('redacted_findings');
};
