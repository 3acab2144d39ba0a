import { isFoundBy, withSample } from './findingLists';

const finding = (id, more = {}) => ({
  id,
  target: 'production',
  type: 'changed',
  cause: 'live-edit',
  resource: { kind: 'ConfigMap', name: 'web' },
  field: `data.${id}`,
  live: 'purple',
  firstSeenAt: '2030-01-02T00:00:00.000Z',
  ...more,
});
const many = Array.from({ length: 100 }, (_, index) => finding(`key${index}`));
const idsOf = (findings, most) =>
  withSample({ findings }, most).findings.map(({ id }) => id);

it('leaves few findings as they are', () => {
  expect(withSample({ findings: many }, 100).findings).toEqual(many);
});

it('takes the newest that need a decision', () => {
  const later = { changedAt: '2030-01-03T00:00:00.000Z' };
  const findings = [
    finding('excepted', { ...later, exceptionId: 'e' }),
    finding('also excepted', { ...later, exceptionId: 'e' }),
    ...many,
    finding('newest', later),
  ];
  expect(idsOf(findings, 3)).toEqual(['excepted', 'key0', 'newest']);
});

it('keeps an old edit in a quiet target, and a release, beside a flood', () => {
  const old = { firstSeenAt: '2030-01-01T00:00:00.000Z' };
  const findings = [
    ...many,
    finding('edit', { ...old, target: 'staging' }),
    finding('release', { ...old, cause: 'git-change' }),
  ];
  expect(idsOf(findings, 1)).toEqual(['key0', 'edit', 'release']);
});

it('takes fewer where values are large', () => {
  const findings = many.map(one => ({ ...one, live: 'x'.repeat(8000) }));
  expect(idsOf(findings, 30)).toHaveLength(5);
  expect(withSample({ findings: [], recurring: findings }, 30)).toMatchObject({
    recurring: { length: 5 },
    recurringLeftOut: findings.length - 5,
  });
});

it('does not call a recurring field dormant because the sample lacks it', () => {
  const recurring = [{ id: 'key99' }, { id: 'dormant' }];
  expect(withSample({ findings: many, recurring }, 5).recurring).toEqual([
    { id: 'dormant' },
  ]);
});

it.each([
  ['configmap/web KEY7', true],
  ['key7 staging', false],
  ['purple', false],
])('searches for %s', (search, isFound) => {
  expect(isFoundBy(search, finding('key7'))).toBe(isFound);
});
