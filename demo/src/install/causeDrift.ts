import { type ControlPlane, GitRepository } from 'drift-testbed';
import { blockWith } from './manual';

const MANIFEST =
  '{apiVersion: v1, kind: ConfigMap, metadata: {name: web}, data: {theme: winter}}';

/** A service that somebody has edited in the cluster. */
export async function causeDrift(
  cluster: ControlPlane,
  folder: string,
): Promise<void> {
  const repository = await GitRepository.create(folder);
  await repository.commit({
    'k8s/app.yaml': MANIFEST,
    'catalog-info.yaml': `apiVersion: backstage.io/v1alpha1
kind: Component
spec: {type: service, lifecycle: production, owner: guests}
${blockWith('install.md', 'drift/path')}  name: web
`,
  });
  await cluster.createNamespace('web', { 'drift/owner': 'guests' });
  await cluster.kubectl(['-n', 'web', 'apply', '-f', '-'], MANIFEST);
  await cluster.kubectl([
    '-n',
    'web',
    'patch',
    'configmap/web',
    '-p',
    '{"data":{"theme":"summer"}}',
  ]);
}
