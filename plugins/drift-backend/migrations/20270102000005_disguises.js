/** @param {import('knex').Knex} knex */
exports.up = async function up(knex) {
  await knex.schema.createTable('disguises', table => {
    table.comment(
      'The last write of a person to an object under the name of a program',
    );
    table.string('object', 64).notNullable().comment('As in audit_writes');
    table.string('manager', 128).notNullable();
    table.primary(['object', 'manager']);
    table.string('at', 24).notNullable();
  });
};

/** @param {import('knex').Knex} knex */
exports.down = async function down(knex) {
  await knex.schema.dropTable('disguises');
};
