import { KnownSecrets } from '../credentials/KnownSecrets';
import { formatPath } from '../model/fieldPath';
import { showObject } from './showObject';

const resource = { apiVersion: 'v1', kind: 'Pod', name: 'web' };
const pod = (spec: object) => ({
  ...resource,
  metadata: { name: 'web' },
  spec,
});
const withEnv = (...pairs) =>
  pod({ env: pairs.map(([name, value]) => ({ name, value })) });
const difference = (path, sides) => ({
  path,
  field: formatPath(path),
  ...sides,
});

const show = (manifest, live, { declared = {}, ...more } = {}) =>
  showObject({
    resource,
    declared: manifest && { manifest, origin: 'pod.yaml', ...declared },
    live,
    differences: [],
    distrustLive: false,
    patterns: [],
    known: new KnownSecrets(),
    ...more,
  });

it('differs only where the differences say so', () => {
  const item = name => ['spec', 'env', { name }];
  const { desired, live } = show(
    withEnv(['A', 'one'], ['GONE', 'two']),
    withEnv(['NEW', 'three'], ['A', 'four'], ['INJECTED', 'five']),
    {
      differences: [
        difference(item('NEW'), { live: { name: 'NEW', value: 'three' } }),
        difference([...item('A'), 'value'], { desired: 'one', live: 'four' }),
        difference(item('GONE'), { desired: { name: 'GONE', value: 'two' } }),
      ],
    },
  );
  expect(desired.spec).toEqual(
    withEnv(['A', 'one'], ['INJECTED', 'five'], ['GONE', 'two']).spec,
  );
  expect(live.spec).toEqual(
    withEnv(['NEW', 'three'], ['A', 'four'], ['INJECTED', 'five']).spec,
  );
});

const place = ['spec', 'env', 0, 'value'];

it.each([
  ['is made from a Secret', { secretFields: [place] }],
  ['Git cannot know', { unknownFields: [{ path: place, reason: 'Random' }] }],
])('hides a value that %s, wherever it has moved', (_, declared) => {
  const git = withEnv(['SEED', 'canary-1'], ['COLOUR', 'red']);
  const moved = withEnv(['COLOUR', 'red'], ['SEED', 'canary-2']);
  for (const live of [git, moved, undefined]) {
    const text = JSON.stringify(show(git, live, { declared }));
    expect(text).toContain('red');
    expect(text).not.toContain('canary');
  }
});

it('hides what an earlier render from Secrets may have left', () => {
  const left = withEnv(['SEED', 'canary'], ['PIN', 4711]);
  expect(
    JSON.stringify(show(undefined, left, { distrustLive: true })),
  ).not.toMatch(/canary|4711/);
});

it.each([[['spec.seed']], [['spec']]])(
  'marks a difference that the rule %s hides',
  patterns => {
    const sides = { desired: '(hidden)', live: '(hidden)' };
    const shown = show(pod({ seed: 'canary-1' }), pod({ seed: 'canary-2' }), {
      patterns,
      differences: [difference(['spec', 'seed'], sides)],
    });
    expect(JSON.stringify(shown)).not.toContain('canary');
    expect(JSON.stringify(shown.live)).toContain('(hidden, differs)');
    expect(JSON.stringify(shown.desired)).not.toContain('differs');
  },
);
