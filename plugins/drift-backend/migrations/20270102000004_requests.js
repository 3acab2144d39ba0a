// What a request's end was called when it shared its words with that of an approved exception.
const ENDS = { revoked: 'withdrawn', expired: 'lapsed' };
const ROWS_PER_READ = 500;

async function renameEnds(knex, was, now) {
  const requests = new Set();
  const undecided = await knex('exceptions')
    .where({ state: was, decided_by: null })
    .select('id', 'details');
  for (const { id, details } of undecided) {
    if (JSON.parse(details).breakGlass) continue;
    requests.add(id);
    await knex('exceptions').where({ id }).update({ state: now });
  }
  for (let last = 0; requests.size && last !== undefined;) {
    const entries = await knex('journal')
      .where({ type: `exception.${was}` })
      .where('id', '>', last)
      .orderBy('id')
      .limit(ROWS_PER_READ);
    const ids = entries
      .filter(({ details }) => requests.has(JSON.parse(details).exceptionId))
      .map(({ id }) => id);
    await knex('journal')
      .whereIn('id', ids)
      .update({ type: `exception.${now}` });
    last = entries[ROWS_PER_READ - 1]?.id;
  }
}

/** A waiting renewal is a new request if a value has changed, or its exception was revoked. */
async function followed(knex, request, renews) {
  const old = await knex('exceptions').where({ id: renews }).first();
  if (!old || old.state === 'revoked') return { renews: undefined };
  const [before, now] = [old, request].map(row => JSON.parse(row.findings));
  const { handOver } = JSON.parse(old.details);
  const changed = handOver
    ? []
    : before.filter(was =>
        now.some(one => one.id === was.id && one.liveHash !== was.liveHash),
      );
  return {
    renews: changed.length ? undefined : renews,
    previous: {
      id: old.id,
      reason: old.reason,
      expiresAt: old.expires_at,
      handOver,
      findings: changed.map(({ id, target, difference }) => ({
        id,
        target,
        ...difference,
      })),
    },
  };
}

/** @param {import('knex').Knex} knex */
exports.up = async function up(knex) {
  for (const [was, now] of Object.entries(ENDS))
    await renameEnds(knex, was, now);
  for (const request of await knex('exceptions').where({ state: 'pending' })) {
    const { id, entity_ref } = request;
    const details = JSON.parse(request.details);
    const entity = await knex('entities').where({ entity_ref }).first();
    details.owners = JSON.parse(entity?.listing ?? '{}').owners;
    if (details.renews)
      Object.assign(details, await followed(knex, request, details.renews));
    await knex('exceptions')
      .where({ id })
      .update({ details: JSON.stringify(details) });
  }
};

/** @param {import('knex').Knex} knex */
exports.down = async function down(knex) {
  for (const [was, now] of Object.entries(ENDS)) {
    await knex('exceptions').where({ state: now }).update({ state: was });
    await knex('journal')
      .where({ type: `exception.${now}` })
      .update({ type: `exception.${was}` });
  }
};
