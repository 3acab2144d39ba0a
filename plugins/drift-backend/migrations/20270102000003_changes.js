const TIME = 24;
const REF = 512;
const ENTRIES_PER_READ = 1000;
const ROWS_PER_WRITE = 50;
const UNDO_SEEN_WITHIN_MS = 60_000;
// The release called an adoption `deployed` once a deployer owned the field too.
const EDITING_TOOL =
  /^(kubectl-(edit|patch|set|scale|label|annotate)|k9s|Mozilla)/;

/** Joins the journal's entries into changes. It holds only those that are open at the entry in hand. */
class Replay {
  open = new Map();
  /** The last change of a finding, if Drift's own write ended it. */
  reverted = new Map();
  finished = [];
  lastId = 0;

  constructor(knex) {
    this.knex = knex;
  }

  async run() {
    const { knex } = this;
    this.undos = await knex('journal')
      .where({ type: 'write.undone' })
      .select('entity_ref', 'at', 'actor');
    for (let after = 0, rows; rows?.length !== 0; after = rows.at(-1)?.id) {
      rows = await knex('journal')
        .leftJoin('attributions', 'entry_id', 'id')
        .whereIn('type', [
          'finding.opened',
          'finding.changed',
          'finding.resolved',
        ])
        .where('id', '>', after)
        .orderBy('id')
        .limit(ENTRIES_PER_READ)
        .select('journal.*', 'attributions.actor as author');
      rows.forEach(row => this.take({ ...JSON.parse(row.details), ...row }));
      await this.flush();
    }
    await this.takeStandingFindings();
    // A fight's last end was counted, not journalled.
    for (const change of this.open.values())
      this.finished.push({ ...change, ended_at: change.seen_at, ending: {} });
    await this.flush();
    await knex('changes')
      .whereNull('owner')
      .update({
        owner: knex('entities')
          .select('owner')
          .where('entity_ref', knex.ref('changes.entity_ref')),
      });
    if (this.lastId && knex.client.config.client === 'pg')
      await knex.raw(
        `select setval(pg_get_serial_sequence('changes', 'id'), ?)`,
        [this.lastId],
      );
  }

  take(entry) {
    const [{ id, target, ...difference }] = entry.findings;
    const finding = { id, target, difference };
    const isResolved = entry.type === 'finding.resolved';
    // Git moved, and the live value stayed.
    if (entry.type === 'finding.changed' && entry.comment) return;
    // Retention may have taken the entry that opened it.
    if (isResolved && entry.firstSeenAt && !this.open.has(id))
      this.begin(
        { ...entry, id: null, author: null, at: entry.firstSeenAt },
        finding,
      );
    this.end(entry, finding);
    if (!isResolved) this.begin(entry, finding);
  }

  begin(entry, { id, target, difference }) {
    if (difference.cause === 'git-change') return;
    const { resource, writtenAt } = difference;
    const first = this.reverted.get(id);
    const undo =
      first &&
      JSON.stringify(first.details.difference.live) ===
        JSON.stringify(difference.live) &&
      this.undos.find(
        ({ entity_ref, at }) =>
          entity_ref === entry.entity_ref &&
          Math.abs(Date.parse(at) - Date.parse(entry.at)) < UNDO_SEEN_WITHIN_MS,
      );
    this.reverted.delete(id);
    const isEarlier = Date.parse(writtenAt) < Date.parse(entry.at);
    this.open.set(id, {
      id: ++this.lastId,
      entity_ref: entry.entity_ref,
      owner: entry.owner,
      finding_id: id,
      target,
      cluster: entry.cluster,
      namespace:
        resource.kind === 'Namespace' ? resource.name : resource.namespace,
      made_at: isEarlier ? new Date(writtenAt).toISOString() : entry.at,
      seen_at: entry.at,
      details: {
        difference,
        firstCheck: entry.firstCheck,
        restoredBy: undo?.actor,
      },
      entry_id: entry.id,
      made_by: undo ? first.made_by : entry.author,
    });
  }

  end(entry, { id, difference }) {
    const change = this.open.get(id);
    if (!change) return;
    this.open.delete(id);
    const ending = endingOf(entry, change.details.difference, difference);
    if (!ending) return;
    if (entry.resolvedBy === 'Drift') this.reverted.set(id, change);
    const isUnrecorded = entry.type === 'finding.opened';
    this.finished.push({
      ...change,
      ended_at: entry.at,
      ending,
      end_entry_id: isUnrecorded ? null : entry.id,
      ended_by: isUnrecorded ? null : entry.author,
    });
  }

  async takeStandingFindings() {
    for (const target of await this.knex('targets').select(
      'entity_ref',
      'name',
      'description',
      'left_at',
    )) {
      const { entity_ref, name, description, left_at } = target;
      const { cluster } = JSON.parse(description);
      for (const row of await this.knex('findings').where({
        entity_ref,
        target: name,
      })) {
        const { id } = row;
        const difference = JSON.parse(row.difference);
        if (!this.open.has(id))
          this.begin(
            { entity_ref, cluster, at: row.changed_at ?? row.first_seen_at },
            { id, target: name, difference },
          );
        const change = this.open.get(id);
        this.open.delete(id);
        if (difference.cause !== 'git-change')
          this.finished.push({
            ...change,
            cluster: change.cluster ?? cluster,
            details: { ...change.details, difference, liveHash: row.live_hash },
            ended_at: left_at,
            ending: left_at && { resolution: 'retired' },
          });
      }
      await this.flush();
    }
  }

  async flush() {
    const rows = this.finished.splice(0).map(change => ({
      ...change,
      details: JSON.stringify(change.details),
      ending: change.ending ? JSON.stringify(change.ending) : null,
      on_card: false,
    }));
    await this.knex.batchInsert('changes', rows, ROWS_PER_WRITE);
  }
}

/** Undefined if it turned out to be a release. */
function endingOf(entry, { cause, type, manager }, last) {
  const { resolvedBy, comment, revision } = entry;
  const actor = entry.actor ?? undefined;
  if (entry.type === 'finding.opened') return {};
  if (entry.type === 'finding.changed' && !entry.resolution)
    return { resolution: 'replaced', resolvedBy: last.manager };
  if (comment === 'The object was deleted') return { resolution: 'deleted' };

  let { resolution } = entry;
  if (resolution === 'deployed' && !resolvedBy && EDITING_TOOL.test(manager))
    resolution = 'adopted';
  const wasDeleted = type === 'missing' && cause === 'live-edit';
  if (resolution === 'deployed' && cause !== 'controller' && !wasDeleted)
    return undefined;
  const lost =
    cause === 'live-edit' && ['overwritten', 'healed'].includes(resolution);
  return {
    resolution: lost && resolvedBy !== 'Drift' ? 'overwritten' : resolution,
    resolvedBy,
    actor,
    comment,
    commit: resolution === 'adopted' ? revision : undefined,
    lost: lost || undefined,
  };
}

/** @param {import('knex').Knex} knex */
exports.up = async function up(knex) {
  await knex.schema.createTable('changes', table => {
    table.comment('One value written outside Git, from first sight to its end');
    table.bigIncrements('id');
    table.string('entity_ref', REF).notNullable();
    table.string('owner', REF);
    table.string('finding_id', 32).notNullable();
    table.string('target').notNullable();
    table.string('cluster');
    table.string('namespace');
    table.string('made_at', TIME).notNullable();
    table.string('seen_at', TIME).notNullable();
    table.text('details').notNullable().comment('JSON');
    table.bigInteger('entry_id').index().comment('The entry with its author');
    table.text('made_by').comment('JSON, from the audit log');
    table.string('ended_at', TIME).index();
    table.text('ending').comment('JSON');
    table.bigInteger('end_entry_id').index();
    table.text('ended_by').comment('JSON, from the audit log');
    table.boolean('on_card').notNullable().comment('Lost, and not dismissed');
    table.index(['entity_ref', 'id']);
    table.index(['entity_ref', 'on_card']);
    table.index(['finding_id', 'id']);
  });
  await knex.schema.createTable('watched_spans', table => {
    table.comment('Times through which the checks of a target worked');
    table.string('entity_ref', REF).notNullable();
    table.string('target').notNullable();
    table.string('cluster');
    table.string('namespace');
    table.string('since', TIME).notNullable();
    table.string('until', TIME).comment('Null: up to the last good check');
    table.index(['entity_ref', 'target', 'until']);
  });
  await knex.schema.alterTable('targets', table => {
    table.string('left_at', TIME).index().comment('Set until it is closed');
  });

  const now = new Date().toISOString();
  const unlisted = knex('entities').whereNull('listing').select('entity_ref');
  await knex('targets')
    .where({ active: false })
    .orWhere(gone =>
      gone.where({ reported: true }).whereIn('entity_ref', unlisted),
    )
    .update({ left_at: now });
  // The next report goes on from here, as a watched target's next check does.
  for (const { entity_ref, name } of await knex('targets').where({
    reported: true,
  }))
    await knex('watched_spans').insert({
      entity_ref,
      target: name,
      since: now,
    });
  await new Replay(knex).run();
};

/** @param {import('knex').Knex} knex */
exports.down = async function down(knex) {
  await knex.schema.alterTable('targets', table =>
    table.dropIndex(['left_at']),
  );
  await knex.schema.alterTable('targets', table => table.dropColumn('left_at'));
  await knex.schema.dropTable('watched_spans');
  await knex.schema.dropTable('changes');
};
