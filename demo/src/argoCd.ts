import { type ControlPlane, waitFor } from 'drift-testbed';
import { readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const ROOT = 'services/apps/root.yaml';
const CHILDREN = 'services/apps/children';

const applicationFiles = (repository: string) =>
  [
    ROOT,
    ...readdirSync(join(repository, CHILDREN)).map(name =>
      join(CHILDREN, name),
    ),
  ].map(path => join(repository, path));

/** The Applications name the repository that holds them. */
export function pointAppsAt(repository: string): void {
  const url = JSON.stringify(`file://${repository}`);
  for (const file of applicationFiles(repository))
    writeFileSync(
      file,
      readFileSync(file, 'utf8').replaceAll('THIS_REPOSITORY', () => url),
    );
}

/** Creates the root app, and waits until Argo CD has deployed its children too. */
export async function deployWithArgoCd(
  cluster: ControlPlane,
  repository: string,
): Promise<void> {
  await cluster.kubectl(['apply', '-f', join(repository, ROOT)]);
  await waitFor(
    async () => {
      const { items } = JSON.parse(
        await cluster.request('GET', '/apis/argoproj.io/v1alpha1/applications'),
      ) as { items: Array<{ status?: { sync?: { status: string } } }> };
      const synced = items.filter(
        ({ status }) => status?.sync?.status === 'Synced',
      );
      if (synced.length < applicationFiles(repository).length)
        throw new Error(
          `Argo CD has not synced every app. See: kubectl --kubeconfig ${cluster.kubeconfig} -n argocd describe applications`,
        );
    },
    { timeoutMs: 120_000, intervalMs: 300 },
  );
}
