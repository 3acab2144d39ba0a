import { type ControlPlane, waitFor } from 'drift-testbed';

function definition(
  group: string,
  version: string,
  kind: string,
  plural: string,
): object {
  const schema = {
    openAPIV3Schema: {
      type: 'object',
      'x-kubernetes-preserve-unknown-fields': true,
    },
  };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.${group}` },
    spec: {
      group,
      scope: 'Namespaced',
      names: { kind, plural },
      versions: [{ name: version, served: true, storage: true, schema }],
    },
  };
}

const namespace = (name: string) => ({
  apiVersion: 'v1',
  kind: 'Namespace',
  metadata: { name },
});

function fluxObjects(repository: string, revision: string): object[] {
  const metadata = { name: 'mailer', namespace: 'flux-system' };
  return [
    {
      apiVersion: 'source.toolkit.fluxcd.io/v1',
      kind: 'GitRepository',
      metadata,
      spec: {
        interval: '1m',
        url: `file://${repository}`,
        ref: { branch: 'main' },
      },
    },
    {
      apiVersion: 'kustomize.toolkit.fluxcd.io/v1',
      kind: 'Kustomization',
      metadata: {
        ...metadata,
        labels: { 'backstage.io/kubernetes-id': 'mailer' },
      },
      spec: {
        interval: '10m',
        path: './services/mailer/k8s',
        prune: true,
        sourceRef: { kind: 'GitRepository', name: 'mailer' },
        targetNamespace: 'mailer',
        postBuild: { substitute: { LOG_LEVEL: 'warn' } },
      },
      status: {
        lastAppliedRevision: `main@sha1:${revision}`,
        conditions: [{ type: 'Ready', status: 'True' }],
      },
    },
  ];
}

/** Flux does not run here. These are the objects that it would keep, with their status set. */
export async function createFluxObjects(
  cluster: ControlPlane,
  repository: string,
  revision: string,
): Promise<void> {
  const create = (items: object[]) =>
    cluster.kubectl(
      ['create', '-f', '-'],
      JSON.stringify({ apiVersion: 'v1', kind: 'List', items }),
    );
  await create([
    namespace('flux-system'),
    definition(
      'source.toolkit.fluxcd.io',
      'v1',
      'GitRepository',
      'gitrepositories',
    ),
    definition(
      'kustomize.toolkit.fluxcd.io',
      'v1',
      'Kustomization',
      'kustomizations',
    ),
  ]);
  await waitFor(() =>
    cluster.kubectl(['get', 'gitrepositories,kustomizations']),
  );
  await create(fluxObjects(repository, revision));
}
