import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { parseAllDocuments } from 'yaml';
import { asStray } from './strays';

const SHIPPED = ['rbac', 'rbac-write', 'guard'].flatMap(name =>
  parseAllDocuments(
    readFileSync(resolve(__dirname, `../../../../deploy/${name}.yaml`), 'utf8'),
  ).map(document => document.toJS()),
);
const find = kind => SHIPPED.find(object => object.kind === kind);

function isStray(object, metadata = {}) {
  const managedFields = [
    { manager: 'kubectl-client-side-apply', operation: 'Update' },
  ];
  const live = {
    ...object,
    metadata: { ...object.metadata, ...metadata, managedFields },
  };
  return Boolean(asStray(live, {}));
}

it('takes nothing that Drift ships for a stray', () => {
  expect(SHIPPED.filter(object => isStray(object))).toEqual([]);
});

it.each([
  ['ValidatingAdmissionPolicy', { name: 'drift-guard-deny' }],
  ['ValidatingAdmissionPolicyBinding', { name: 'drift-guard' }],
  ['Role', { name: 'drift-guard-warn' }],
  ['Role', { namespace: 'shop' }],
  ['RoleBinding', { namespace: 'shop' }],
])('reports a %s that only looks like the guard’s: %j', (kind, metadata) => {
  expect(isStray(find(kind), metadata)).toBe(true);
});

it('reports the guard’s role in a person’s hands', () => {
  const subjects = [{ kind: 'User', name: 'developer' }];
  expect(isStray({ ...find('RoleBinding'), subjects })).toBe(true);
});
