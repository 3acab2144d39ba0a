import { mockServices } from '@backstage/backend-test-utils';
import { inMs } from '../__testUtils__/requests';
import { openDatabase } from '../database/__testUtils__/databases';
import { storeWrite } from '../database/writes';
import { shift } from '../durations';
import { readSettings } from '../settings';
import { HealPolicy } from './HealPolicy';

const entityRef = 'component:default/web';
const resource = {
  apiVersion: 'v1',
  kind: 'ConfigMap',
  namespace: 'web',
  name: 'web',
};
const target = {
  name: 'default',
  deployedRevision: 'a',
  grant: { toObject() {} },
};
const finding = {
  id: 'colour',
  target: target.name,
  changedAt: inMs(0),
  difference: { type: 'changed', cause: 'live-edit', resource },
};

async function verdictAfterFive(state, budget) {
  const selfHeal = { rules: [{ mode: 'heal' }], budget };
  const settings = readSettings(
    mockServices.rootConfig({ data: { drift: { selfHeal } } }),
  );
  const database = await openDatabase();
  try {
    await database.change(entityRef, async change => {
      const heal = {
        entityRef,
        state,
        type: 'write.healed',
        at: inMs(-60_000),
        target: target.name,
        findingIds: [finding.id],
      };
      for (const id of 'abcde') await storeWrite(change, { ...heal, id }, '');
    });
    const situation = {
      entityRef,
      now: inMs(0),
      targets: [target],
      exceptions: [],
    };
    return (
      await HealPolicy.read(database.knex, settings.selfHeal, situation)
    ).judge(finding);
  } finally {
    await database.knex.destroy();
  }
}

it.each([
  ['the fight limit', {}, { fight: true }],
  [
    "the target's budget",
    { perTarget: 5 },
    { held: expect.stringContaining('The target has used') },
  ],
  [
    'the total budget',
    { total: 5 },
    { held: expect.stringContaining('Drift has used') },
  ],
])(
  'counts toward %s the heals that may have been made, and only waits longer after refused ones',
  async (_, budget, stop) => {
    for (const state of ['undoable', 'started'])
      expect(await verdictAfterFive(state, budget)).toEqual(stop);
    expect(await verdictAfterFive('failed', budget)).toEqual({
      dueAt: shift(finding.changedAt, 36_000),
    });
  },
);
