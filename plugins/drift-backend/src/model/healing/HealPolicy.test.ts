import { mockServices } from '@backstage/backend-test-utils';
import { shift } from '../../util/durations';
import { readSettings } from '../settings';
import { HealPolicy } from './HealPolicy';

const NOW = '2030-01-01T00:00:00.000Z';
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
  changedAt: NOW,
  difference: { type: 'changed', cause: 'live-edit', resource },
};

function verdictAfterFive(state, budget) {
  const selfHeal = { rules: [{ mode: 'heal' }], budget };
  const settings = readSettings(
    mockServices.rootConfig({ data: { drift: { selfHeal } } }),
  );
  const heal = {
    entityRef,
    state,
    at: shift(NOW, -60_000),
    target: target.name,
    findingIds: [finding.id],
  };
  const entity = { entityRef, now: NOW, targets: [target], exceptions: [] };
  const history = { heals: Array(5).fill(heal), reverts: [], holds: [] };
  return new HealPolicy(settings.selfHeal, entity, history).judge(finding);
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
  (_, budget, stop) => {
    for (const state of ['undoable', 'started'])
      expect(verdictAfterFive(state, budget)).toEqual(stop);
    expect(verdictAfterFive('failed', budget)).toEqual({
      dueAt: shift(finding.changedAt, 36_000),
    });
  },
);
