import { lossAt } from './loss';

const END = '2030-01-02T00:00:00.000Z';
const resource = { apiVersion: 'v1', kind: 'ConfigMap', name: 'web' };
const pause = {
  id: 'pause',
  kind: 'pause',
  state: 'approved',
  target: 'default',
  places: [{}],
  expiresAt: END,
};
const ARGO = { deployer: { name: 'Argo CD', resource: {} } };

function loss({ mode = 'notify', target = {}, difference = {}, others = [] }) {
  const finding = {
    target: 'default',
    actor: { userRef: 'user:default/author' },
    difference: {
      ...{ type: 'changed', cause: 'live-edit', resource },
      ...{ path: ['data'], field: 'data', ...difference },
    },
  };
  const entity = {
    targets: [{ name: 'default', grant: { toObject() {} }, ...target }],
    findings: [finding],
    exceptions: [pause, ...others],
  };
  return lossAt(END, pause, entity, {
    settings: { selfHeal: { rules: [{ mode }] } },
    deployers: { of() {} },
  });
}

it('names the machine, the fields and their authors', () => {
  expect(loss({ target: ARGO })).toEqual({
    by: 'Argo CD',
    fields: [{ resource, field: 'data' }],
    authors: ['user:default/author'],
  });
  expect(loss({ mode: 'heal' }).by).toBe('Self-heal');
});

it.each([
  ['nothing heals', {}],
  [
    'Drift may not write',
    { mode: 'heal', target: { grant: { toObject: () => ({}) } } },
  ],
  ['a sync keeps it', { target: ARGO, difference: { type: 'added' } }],
  ['it is a release', { target: ARGO, difference: { cause: 'git-change' } }],
  [
    'another exception lasts longer',
    { target: ARGO, others: [{ ...pause, id: 'other', expiresAt: '2031' }] },
  ],
])('finds none where %s', (_, situation) => {
  expect(loss(situation)).toBeUndefined();
});
