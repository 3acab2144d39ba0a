import { ago, finding, MINUTE, resource } from '../__fixtures__/builders';
import { editsOf } from './edits';
import { fieldName } from './fieldName';
import { deedOf } from './sentence';

const pod = ['spec', 'template', 'spec'];
const app = [...pod, 'containers', { name: 'app' }];
const logLevel = [...app, 'env', { name: 'LOG_LEVEL' }];

it.each([
  ['replicas', ['spec', 'replicas']],
  ['image of app', [...app, 'image']],
  ['image of seed', [...pod, 'initContainers', { name: 'seed' }, 'image']],
  ['LOG_LEVEL', logLevel],
  ['LOG_LEVEL', [...logLevel, 'value']],
  ['source of LOG_LEVEL', [...logLevel, 'valueFrom', 'secretKeyRef', 'key']],
  ['memory limit of app', [...app, 'resources', 'limits', 'memory']],
  ['cpu request of app', [...app, 'resources', 'requests', 'cpu']],
  ['readiness probe of app', [...app, 'readinessProbe']],
  ['container app', app],
  ['nginx.conf', ['data', 'nginx.conf']],
  ['queryQuota', ['data', 'queryQuota']],
  ['label example.com/tier', ['metadata', 'labels', 'example.com/tier']],
  ['pod annotation a', ['spec', 'template', 'metadata', 'annotations', 'a']],
  ['cluster IP', ['spec', 'clusterIP']],
  ['host network', [...pod, 'hostNetwork']],
  ['target port of port 80', ['spec', 'ports', { port: 80 }, 'targetPort']],
  ['verbs of rule 2', ['rules', 1, 'verbs']],
  ['ingress 1', ['spec', 'ingress', 0]],
  ['item 3', ['matrix', 0, 2]],
  ['instance_type', ['instance_type']],
])('names a field %s', (name, path) => {
  expect(fieldName(path)).toBe(name);
});

it.each([
  ['set replicas 5', {}],
  ['set replicas 0', { live: 0 }],
  ['set replicas ""', { live: '' }],
  ['set replicas "5 "', { live: '5 ' }],
  [
    'set LOG_LEVEL debug',
    { type: 'added', path: logLevel, live: { value: 'debug' } },
  ],
  ['changed replicas', { live: 'a\nb' }],
  ['changed replicas', { live: 'x'.repeat(61) }],
  ['changed replicas', { live: '(hidden)', masked: true }],
  ['changed replicas', { live: undefined, valuesWithheld: true }],
  ['added container app', { type: 'added', path: app, live: { name: 'app' } }],
  ['removed replicas', { type: 'removed', live: undefined }],
  ['deleted Deployment web', { type: 'missing', path: [], live: undefined }],
])('tells a deed as: %s', (words, difference) => {
  expect(Object.values(deedOf([finding(difference)])).join(' ')).toBe(words);
});

it.each([
  ['ab', 'a and b'],
  ['abc', 'a, b and c'],
  ['abcd', 'a, b and 2 more fields'],
])('names the fields %s of one edit', (keys, subject) => {
  const fields = [...keys].map(key => finding({ path: ['data', key] }));
  expect(deedOf(fields)).toEqual({ verb: 'changed', subject });
});

it('groups by write, leaves releases out, and leads with the newest undecided edit', () => {
  const at = minutes => ago(minutes * MINUTE);
  const old = { changedAt: at(9), writtenAt: undefined };
  const edits = editsOf([
    finding({ ...old, id: 'kept', changedAt: at(1), exceptionId: 'sale' }),
    finding({ ...old, id: 'a' }),
    finding({ ...old, id: 'release', cause: 'git-change' }),
    finding({ ...old, id: 'tool', manager: 'k9s' }),
    finding({ ...old, id: 'object', resource: resource('Service') }),
    finding({ ...old, id: 'target', target: 'staging' }),
    finding({ ...old, id: 'b' }),
    finding({ ...old, id: 'later', changedAt: at(2) }),
  ]);
  expect(edits.map(edit => edit.findings.map(({ id }) => id).join())).toEqual([
    'later',
    'a,b',
    'tool',
    'object',
    'target',
    'kept',
  ]);
});

it('dates an edit that a first check found by its write', () => {
  const writtenAt = ago(90 * MINUTE);
  expect(editsOf([finding({ writtenAt, changedAt: ago(0) })])[0].at).toBe(
    writtenAt,
  );
});
