import type { ControlPlane } from 'drift-testbed';
import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CHECKOUT } from './options';
import type { State } from './state';

// The other namespaces are read-only, to show what the buttons say then.
const NAMESPACES = [
  'web',
  'worker',
  'gateway',
  'recommendations',
  'reviews',
  'mailer',
];
const DEPLOYER_NAMESPACES = ['argocd', 'flux-system'];

export const WRITE_SCOPE = {
  namespaces: NAMESPACES,
  deployers: true,
  pullRequests: true,
};

/** Binds the shipped roles as the docs say to. */
export async function bindWriteRoles(cluster: ControlPlane): Promise<void> {
  const roles = join(CHECKOUT, 'deploy/rbac-write.yaml');
  await cluster.kubectl(['apply', '-f', roles]);
  const apiGroup = 'rbac.authorization.k8s.io';
  const binding = (name: string) => (namespace: string) => ({
    apiVersion: `${apiGroup}/v1`,
    kind: 'RoleBinding',
    metadata: { name, namespace },
    roleRef: { apiGroup, kind: 'ClusterRole', name },
    subjects: [{ kind: 'ServiceAccount', name: 'drift', namespace: 'drift' }],
  });
  const items = [
    ...NAMESPACES.map(binding('drift-write')),
    ...DEPLOYER_NAMESPACES.map(binding('drift-write-deployers')),
  ];
  await cluster.kubectl(
    ['apply', '-f', '-'],
    JSON.stringify({ apiVersion: 'v1', kind: 'List', items }),
  );
}

/** Kept, so that a write can be undone after a restart. */
export function snapshotKeyOf(state: State): string {
  const file = state.path('snapshot-key.json');
  if (!existsSync(file)) state.writeJson(file, randomBytes(24).toString('hex'));
  return JSON.parse(readFileSync(file, 'utf8'));
}
