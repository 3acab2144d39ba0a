const REF = 512;

/** @param {import('knex').Knex} knex */
exports.up = async function up(knex) {
  await knex.schema.createTable('claims', table => {
    table.comment(
      'Decided claims. One that waits is in the problem of its target.',
    );
    table.string('entity_ref', REF).notNullable();
    table.string('owner', REF).notNullable().comment('Empty if it has none');
    table.string('cluster').notNullable();
    table
      .string('namespace')
      .notNullable()
      .comment('Empty for cluster-scoped objects');
    table.primary(['entity_ref', 'owner', 'cluster', 'namespace']);
    table.string('state').notNullable();
    table.string('decided_by', REF).notNullable();
    table.string('decided_at', 24).notNullable();
    table.text('location');
    table
      .text('targets')
      .comment('JSON: those that a deployer has vouched for');
    table.index(['cluster', 'namespace']);
  });

  const decided_at = new Date().toISOString();
  const targets = await knex('targets')
    .leftJoin('entities', 'entities.entity_ref', 'targets.entity_ref')
    .where({ reported: false })
    .select('targets.entity_ref', 'name', 'owner');
  for (const { entity_ref, name, owner } of targets)
    for (const place of await placesRead(knex, entity_ref, name))
      await knex('claims')
        .insert({
          entity_ref,
          owner: owner ?? '',
          ...place,
          state: 'confirmed',
          decided_by: 'upgrade',
          decided_at,
        })
        .onConflict(['entity_ref', 'owner', 'cluster', 'namespace'])
        .ignore();
};

/** Where a target has objects; or, if it has never been checked and no scope has refused it, its own namespace. */
async function placesRead(knex, entity_ref, name) {
  const row = await knex('targets').where({ entity_ref, name }).first();
  const [description, result, problem] = [
    row.description,
    row.result,
    row.problem,
  ].map(text => JSON.parse(text ?? 'null'));
  const cluster = result?.inventory?.cluster ?? description.cluster;
  if (!cluster || (!result && problem?.type === 'scope')) return [];

  const differences = await knex('findings')
    .where({ entity_ref, target: name })
    .pluck('difference');
  const resources = [
    ...(result?.inventory?.objects ?? []),
    ...differences.map(text => JSON.parse(text).resource),
    ...(result?.notCompared ?? []).flatMap(item =>
      item.withheld ? item.resource : [],
    ),
  ];
  const namespaces = resources.map(resource =>
    resource.apiVersion === 'v1' && resource.kind === 'Namespace'
      ? resource.name
      : (resource.namespace ?? ''),
  );
  if (!result && description.namespace) namespaces.push(description.namespace);
  const location = result?.subject?.location ?? null;
  return [...new Set(namespaces)].map(namespace => ({
    cluster,
    namespace,
    location,
  }));
}

/** @param {import('knex').Knex} knex */
exports.down = async function down(knex) {
  await knex.schema.dropTable('claims');
};
