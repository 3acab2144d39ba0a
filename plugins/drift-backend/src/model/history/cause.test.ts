import { withCause } from './cause';
import { keyOf } from './gitChanges';
import { OwnWrites } from './OwnWrites';
import { newsOf } from './reconcile';

const resource = {
  apiVersion: 'v1',
  kind: 'ConfigMap',
  namespace: 'web',
  name: 'web',
};
const finding = (more = {}, liveHash = 'blue') => ({
  id: 'colour',
  liveHash,
  difference: {
    type: 'changed',
    cause: 'unknown',
    resource,
    path: ['data', 'colour'],
    field: 'data.colour',
    desired: 'red',
    ...more,
  },
});
const check = (more = {}) => ({
  before: { result: { revision: 'a', deployedRevision: 'a' } },
  result: { revision: 'a' },
  ownWrites: new OwnWrites([]),
  ...more,
});
const byDeployer = () => ({ writer: { role: 'deployer', ownsField: true } });
const commit = { id: 'b' };

it.each([
  ['a new value while the source stands still', undefined, {}, 'live-edit'],
  [
    'a new value beside a new commit',
    undefined,
    { result: { revision: 'b' } },
    'unknown',
  ],
  [
    'a new value under a deployer, which has settings of its own',
    undefined,
    { result: { revision: 'a', deployer: {} } },
    'unknown',
  ],
  [
    'a deployment while a commit waits',
    undefined,
    { before: { result: { revision: 'a' } }, trace: byDeployer },
    'unknown',
  ],
  [
    'a value that an earlier commit declared',
    undefined,
    {
      gitChanges: new Map([
        [keyOf({ ...finding().difference, liveHash: 'blue' }), { commit }],
      ]),
    },
    'git-change',
  ],
  [
    'the same value at the next check',
    finding({ cause: 'git-change', commit }),
    {},
    'git-change',
  ],
  [
    'an edit of a value that waited for a commit',
    finding({ cause: 'git-change', commit }, 'green'),
    {},
    'live-edit',
  ],
  [
    'what a revert has left behind Git',
    undefined,
    {
      ownWrites: new OwnWrites([
        { type: 'write.reverted', resource, leavesGitAhead: true },
      ]),
    },
    'git-change',
  ],
])('decides the cause of %s', (_, stored, circumstances, cause) => {
  expect(withCause(finding(), stored, check(circumstances)).cause).toBe(cause);
});

it.each([
  ['live', undefined, {}],
  ['live', finding({}, 'green'), {}],
  ['none', finding(), {}],
  ['description', finding({ manager: 'helm' }), {}],
  ['desired', finding({ desired: 'pink' }), {}],
  ['description', finding({ desired: '(hidden)', masked: true }), {}],
  [
    'desired',
    finding({ desired: '(hidden)', masked: true }),
    { result: { revision: 'b' } },
  ],
])('takes the news to be %s after %j', (news, stored, circumstances) => {
  expect(newsOf(finding(), stored, check(circumstances))).toBe(news);
});
