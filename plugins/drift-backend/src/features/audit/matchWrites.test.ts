import { matchWrites } from './matchWrites';

const at = seconds =>
  new Date(Date.UTC(2030, 0, 1) + seconds * 1000).toISOString();

const write = (username, seconds, more = {}) => ({
  username,
  effect: 'update',
  group: 'apps',
  manager: 'kubectl-edit',
  startedAt: at(seconds),
  at: at(seconds + 0.01),
  ...more,
});

const entry = (finding = {}, more = {}) => ({
  id: '1',
  type: 'finding.opened',
  at: at(100),
  previousCheckAt: at(50),
  findings: [
    {
      id: 'paused',
      type: 'removed',
      cause: 'live-edit',
      path: ['spec', 'paused'],
      field: 'spec.paused',
      ...finding,
    },
  ],
  ...more,
});

const edited = { type: 'changed', manager: 'kubectl-edit', writtenAt: at(99) };
const missing = { type: 'missing', path: [], field: '' };

function verdict(subject, writes) {
  const actor = matchWrites([subject], writes).get('1');
  return actor && `${actor.username}${actor.uncertain ? '?' : ''}`;
}

it.each([
  [
    'a write before the last check',
    entry(),
    [write('a', 40), write('b', 99)],
    'b',
  ],
  [
    'two writers since the last check',
    entry(),
    [write('a', 60), write('b', 99)],
    'b?',
  ],
  ['a write long before it was noticed', entry(), [write('a', 60)], 'a?'],
  [
    'a write after it was noticed',
    entry(),
    [write('a', 99), write('b', 101)],
    'a',
  ],
  ['a clock that runs ahead', entry(), [write('a', 101)], 'a?'],
  ['a much later write', entry(), [write('a', 110)], undefined],
  [
    'a scale beside another field',
    entry(),
    [write('a', 98), write('b', 99, { subresource: 'scale' })],
    'a',
  ],
  [
    'another manager',
    entry(edited),
    [write('a', 99.1), write('b', 99.5, { manager: 'k9s' })],
    'a',
  ],
  [
    "the manager's last write still to come",
    entry(edited),
    [write('a', 95)],
    undefined,
  ],
  [
    'a log that starts after the object',
    entry(edited, { previousCheckAt: undefined }),
    [write('a', 99)],
    'a?',
  ],
  [
    'a field that the object may never have had',
    entry({}, { previousCheckAt: undefined }),
    [write('a', 10, { effect: 'create' })],
    'a?',
  ],
  [
    'an undeployed commit',
    entry({ cause: 'git-change' }),
    [write('a', 99)],
    undefined,
  ],
  [
    'an earlier life of a deleted object',
    entry(missing),
    [
      write('a', 10, { effect: 'delete' }),
      write('a', 20, { effect: 'create' }),
      write('b', 30, { effect: 'delete' }),
    ],
    'b',
  ],
])('judges %s', (_, subject, writes, expected) => {
  expect(verdict(subject, writes)).toBe(expected);
});

it('tells quick edits apart once a check has seen the first', () => {
  const second = entry(
    { id: 'other' },
    { id: '2', at: at(100.5), previousCheckAt: at(100) },
  );
  const actors = matchWrites(
    [entry(), second],
    [write('a', 99.9), write('b', 100.4)],
  );
  expect([...actors.values()]).toEqual([
    { username: 'a', at: at(99.91) },
    { username: 'b', at: at(100.41) },
  ]);
});
