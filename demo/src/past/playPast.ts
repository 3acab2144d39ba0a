/* eslint-disable @backstage/no-forbidden-package-imports -- Only the demo sets Drift's clock, so no package exports this. */
import { writeAttribution } from 'backstage-plugin-drift-backend/src/database/auditedWrites';
import {
  readChanges,
  takeOffCard,
} from 'backstage-plugin-drift-backend/src/database/changes';
import {
  Database,
  type EntityChange,
} from 'backstage-plugin-drift-backend/src/database/Database';
import { writeListing } from 'backstage-plugin-drift-backend/src/database/entities';
import { recordStep } from 'backstage-plugin-drift-backend/src/database/exceptionSteps';
import { readJournal } from 'backstage-plugin-drift-backend/src/database/journal';
import { readStates } from 'backstage-plugin-drift-backend/src/database/states';
import { setActiveTargets } from 'backstage-plugin-drift-backend/src/database/targets';
import { recordTrend } from 'backstage-plugin-drift-backend/src/features/fleet/trend';
import { identify } from 'backstage-plugin-drift-backend/src/model/finding';
import { deriveEntityState } from 'backstage-plugin-drift-backend/src/model/status/entityState';
import { recordOutcome } from 'backstage-plugin-drift-backend/src/watch/recording/recordOutcome';
import { formatPath } from 'backstage-plugin-drift-engine';
import createKnex from 'knex';
import { randomUUID } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { type PastEdit, type PastTarget, DAYS, EDITS, TARGETS } from './script';

const MINUTE_MS = 60_000;
const DAY_MS = 1440 * MINUTE_MS;
const EDITOR = 'kubectl-edit';
const RESULT = {
  objectCount: 1,
  notCompared: [],
  ownedByOthers: [],
  ignored: [],
  skippedFiles: [],
};

const userRef = (name: string) => `user:default/${name}`;
const entityRefOf = ({ service }: PastTarget) => `component:default/${service}`;

function findingOf({ target, path, desired, live }: PastEdit) {
  const { service, name, namespace } = target;
  return identify(
    {
      type: 'changed',
      cause: 'live-edit',
      manager: EDITOR,
      resource: {
        apiVersion: 'apps/v1',
        kind: 'Deployment',
        namespace,
        name: service,
      },
      path,
      field: formatPath(path),
      desired,
      live,
      liveHash: String(live),
    },
    { entityRef: entityRefOf(target), target: name, cluster: 'demo' },
  );
}

/** Records a check that finds the edits which stand on a day, and names whoever made or undid one. */
async function check(change: EntityChange, target: PastTarget, day: number) {
  const edits = EDITS.filter(edit => edit.target === target);
  const findings = edits
    .filter(({ from, until }) => from >= day && day > until)
    .map(findingOf);
  const ended = edits.find(({ until }) => until === day);
  const writer = ended?.undoneBy
    ? ({ manager: EDITOR, role: 'other' } as const)
    : ({ manager: 'kubectl-client-side-apply', role: 'deployer' } as const);
  await recordOutcome(
    change,
    target.name,
    { findings, result: { ...RESULT, inSync: !findings.length } },
    { trace: () => ({ writer: { ...writer, ownsField: true } }) },
  );
  for (const edit of edits) {
    const username = { [edit.from]: edit.by, [edit.until]: edit.undoneBy }[day];
    if (!username) continue;
    const filter = {
      findingId: findingOf(edit).id,
      types: ['finding.opened', 'finding.resolved'],
    };
    const [{ id }] = (await readJournal(change.tx, filter, { limit: 1 })).items;
    await writeAttribution(change, id, {
      username,
      userRef: userRef(username),
      at: change.now,
    });
  }
}

async function approve(change: EntityChange, edit: PastEdit) {
  const { target, by, from, until, exception } = edit;
  if (!exception) return;
  const { entityRef, now } = change;
  const approver = userRef(exception.approver);
  const requested = {
    id: randomUUID(),
    kind: 'accept-value' as const,
    entityRef,
    reason: exception.reason,
    expiresAt: new Date(
      Date.parse(now) + (from - until + 1) * DAY_MS,
    ).toISOString(),
    findings: [findingOf(edit)],
    places: [
      { target: target.name, cluster: 'demo', namespace: target.namespace },
    ],
    requestedBy: userRef(by),
    requestedAt: now,
  };
  await recordStep(
    change,
    { ...requested, state: 'pending', approvals: [] },
    { actor: userRef(by) },
  );
  await recordStep(
    change,
    {
      ...requested,
      state: 'approved',
      approvals: [{ by: approver, at: now, identities: [] }],
      decidedBy: approver,
      decidedAt: now,
    },
    { actor: approver },
  );
}

/** Gives the demo some weeks of past. No cluster has them, so a script is fed to Drift's recorder, under a clock that is set back. */
export async function playPast(folder: string, secret: string): Promise<void> {
  mkdirSync(folder, { recursive: true });
  const knex = createKnex({
    client: 'better-sqlite3',
    connection: { filename: join(folder, 'drift.sqlite') },
    useNullAsDefault: true,
  });
  await knex.raw('pragma synchronous = off');
  const today = Date.now();
  let now = new Date(today - DAYS * DAY_MS);
  const database = await Database.create(
    { getClient: async () => knex },
    [secret],
    console,
    () => now,
  );
  const targets = Object.values(TARGETS);
  const entityRefs = [...new Set(targets.map(entityRefOf))];
  for (const entityRef of entityRefs) {
    const own = targets.filter(target => entityRefOf(target) === entityRef);
    await writeListing(knex, entityRef, {
      owners: [`group:default/${own[0].team}`],
    });
    await database.change(entityRef, change =>
      setActiveTargets(
        change,
        own.map(({ name, namespace }) => ({
          name,
          description: { cluster: 'demo', namespace },
        })),
      ),
    );
  }

  for (let day = DAYS; day >= 0; day--) {
    now = new Date(today - day * DAY_MS);
    for (const target of targets)
      await database.change(entityRefOf(target), change =>
        check(change, target, day),
      );
    now = new Date(now.getTime() + 20 * MINUTE_MS);
    for (const edit of EDITS.filter(({ from }) => from === day))
      await database.change(entityRefOf(edit.target), change =>
        approve(change, edit),
      );
    const clock = { now: now.toISOString(), staleAfterMs: DAY_MS, budgets: [] };
    const members = [...(await readStates(database, entityRefs))].map(
      ([entityRef, state]) => ({
        entityRef,
        ...deriveEntityState(state, clock),
      }),
    );
    if (day) await recordTrend(knex, members, now);
  }

  // All this is old news, for the cards and for the inboxes.
  const { items } = await readChanges(
    knex,
    { isOnCard: true },
    { limit: EDITS.length },
  );
  for (const { id, entityRef } of items)
    await database.change(entityRef, change => takeOffCard(change, [id]));
  await knex('outbox').delete();
  await knex.destroy();
}
