import { expandVariables } from './expandVariables';
import { readFluxInventory } from './fluxStatus';
import { releaseNameOf } from './loadHelmRelease';
import { compileSelector } from './selectors';
import { parseSetValue, setAtPath } from './targetPath';

const expand = text =>
  expandVariables(text, {
    get: name => ({ host: 'a.example.com', empty: '' })[name],
    onExpanded() {},
    onUnset() {},
  });

it.each([
  ['${host}', 'a.example.com'],
  ['$host $${host} ${absent}', '$host ${host} '],
  ['${absent:=x} ${empty:-y} ${host:=z}', 'x y a.example.com'],
  ['${absent:=${host:0:1}}', 'a'],
  ['${host:2} ${host:2:7}', 'example.com example'],
  ['${host/./-} ${host//./-}', 'a-example.com a-example-com'],
  ['${host/#a/b} ${host/%com/org}', 'b.example.com a.example.org'],
  ['${host^^}', 'A.EXAMPLE.COM'],
])('expands %s', (text, expected) => expect(expand(text)).toBe(expected));

it.each(['${host%%.*}', '${#host}', '${host'])('refuses %s', text =>
  expect(() => expand(text)).toThrow(/^postBuild: /),
);

it.each([
  ['3', 3],
  ['007', '007'],
  ['True', true],
  ['"3"', '3'],
  ['{a,1}', ['a', 1]],
  ['a\\,b', 'a,b'],
])('reads %s as --set does', (text, expected) =>
  expect(parseSetValue(text, 'key')).toEqual(expected),
);

it('sets a value in a list, and refuses a second assignment', () => {
  expect(setAtPath({ hosts: ['a'] }, 'hosts[1].a\\.b', 1)).toEqual({
    hosts: ['a', { 'a.b': 1 }],
  });
  expect(() => parseSetValue('a,b=c', 'key')).toThrow('literal: true');
});

it.each([
  [{ group: 'apps', kind: 'Deploy.*', namespace: 'shop' }, true],
  [{ kind: 'Deploy' }, false],
  [{ labelSelector: 'tier in (a, b),!old,team!=x' }, true],
  [{ labelSelector: 'tier=a,team' }, false],
  [{ annotationSelector: 'tier=a' }, false],
])('matches the target %j: %s', (target, expected) => {
  const object = {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name: 'web', labels: { tier: 'a' } },
  };
  expect(compileSelector(target, 'shop')(object)).toBe(expected);
});

it('decodes colons in the names of RBAC objects', () => {
  const entries = [
    { id: '_system__a_b_rbac.authorization.k8s.io_ClusterRole', v: 'v1' },
  ];
  expect(readFluxInventory({ status: { inventory: { entries } } })).toEqual([
    {
      apiVersion: 'rbac.authorization.k8s.io/v1',
      kind: 'ClusterRole',
      name: 'system:a_b',
    },
  ]);
});

it('shortens a long release name', () => {
  expect(
    releaseNameOf('b'.repeat(30), { targetNamespace: 'a'.repeat(30) }),
  ).toMatch(/^a{30}-b{9}-[0-9a-f]{12}$/);
});
