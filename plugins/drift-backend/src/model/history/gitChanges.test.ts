import { findGitChanges } from './gitChanges';

const resource = { apiVersion: 'v1', kind: 'ConfigMap', name: 'web' };

/** `wanted` is each commit's value, newest first; the cluster has `live`. `!` does not render. */
async function blame(wanted, { previous, cause = 'unknown' } = {}) {
  const differences = desired => {
    if (desired === '!') return undefined;
    const finding = {
      resource,
      path: ['x'],
      field: 'x',
      type: 'changed',
      cause,
      desired,
    };
    return desired === 'live' ? [] : [finding];
  };
  const rendered = [];
  const changes = await findGitChanges({
    current: differences(wanted[0]),
    previous: previous && differences(previous),
    history: async () => ({
      commits: wanted.map((_, id) => ({ id })),
      isComplete: true,
    }),
    differencesAt: async id => {
      rendered.push(id);
      return differences(wanted[id]);
    },
  });
  return {
    blamed: [...changes.values()].map(({ commit }) => commit?.id),
    rendered,
  };
}

it.each([
  [['new', 'live'], [0]],
  [['new', 'new', 'new', 'live', 'live', 'old'], [2]],
  [['newer', 'new', 'new', 'live'], [2]],
  [['new'], []],
  [['new', 'new', 'old'], []],
  [['new', '!', '!'], []],
])('at a first check of %j blames the commits %j', async (wanted, blamed) => {
  expect((await blame(wanted)).blamed).toEqual(blamed);
});

it('blames no commit for a hand edit, or for what differed at the last check', async () => {
  expect((await blame(['new', 'live'], { cause: 'live-edit' })).blamed).toEqual(
    [],
  );
  expect((await blame(['new'], { previous: 'old' })).blamed).toEqual([]);
});

it('renders nothing for one new commit, and few of many', async () => {
  expect(await blame(['new'], { previous: 'live' })).toEqual({
    blamed: [0],
    rendered: [],
  });
  const { blamed, rendered } = await blame(
    [...Array(17).fill('new'), ...Array(30).fill('live')],
    { previous: 'live' },
  );
  expect(blamed).toEqual([16]);
  expect(rendered.length).toBeLessThanOrEqual(6);
});
