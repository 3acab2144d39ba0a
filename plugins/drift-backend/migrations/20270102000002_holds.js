const AUTO_SYNC = { at: ['spec', 'syncPolicy', 'automated'], value: null };
const SUSPEND = { at: ['spec', 'suspend'], value: true };

const pauseFieldOf = ({ kind }) =>
  kind === 'Application' ? AUTO_SYNC : SUSPEND;

/** @param {import('knex').Knex} knex */
exports.up = async function up(knex) {
  await knex.schema.createTable('holds', table => {
    table.comment('What exceptions have written so that a deployer obeys them');
    table.string('id', 1100).primary().comment('The exception and deployment');
    table.string('entity_ref', 512).notNullable().index();
    table.text('details').notNullable().comment('JSON');
  });
  for (const { deployer, details } of await knex('pushed_pauses')) {
    const { original, holds, obstacle, ...pause } = JSON.parse(details);
    const { cluster, instance, ...resource } = pause.address;
    const edit = original && {
      resource,
      ...pauseFieldOf(resource),
      uid: original.uid ?? undefined,
      was: original.value ?? undefined,
      isConfirmed: holds,
    };
    await knex('holds').insert({
      id: `${pause.exceptionId} ${deployer}`,
      entity_ref: pause.entityRef,
      details: JSON.stringify({
        namespaces: [],
        ...pause,
        edits: edit ? [edit] : [],
        held: holds ? { reach: 'deployment' } : undefined,
        obstacle: obstacle && {
          reason: obstacle.reason,
          snippet: obstacle.snippet,
        },
      }),
    });
  }
  await knex.schema.dropTable('pushed_pauses');
};

/** @param {import('knex').Knex} knex */
exports.down = async function down(knex) {
  await knex.schema.createTable('pushed_pauses', table => {
    table.string('deployer', 1024).primary();
    table.text('details').notNullable();
  });
  // The earlier table knows one way to pause.
  for (const { id, details } of await knex('holds')) {
    const { edits, held, failure, ...pause } = JSON.parse(details);
    const field = pauseFieldOf(pause.address).at.join();
    const edit = edits.find(({ at }) => at.join() === field);
    if (!edit) continue;
    const original = { uid: edit.uid ?? null, value: edit.was ?? null };
    await knex('pushed_pauses')
      .insert({
        deployer: id.slice(id.indexOf(' ') + 1),
        details: JSON.stringify({ ...pause, original, holds: Boolean(held) }),
      })
      .onConflict('deployer')
      .ignore();
  }
  await knex.schema.dropTable('holds');
};
