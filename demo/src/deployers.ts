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

function application(repository: string, revision: string): object {
  return {
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'Application',
    metadata: { name: 'recommendations', namespace: 'argocd' },
    spec: {
      project: 'default',
      source: {
        repoURL: `file://${repository}`,
        path: 'services/recommendations/k8s',
        targetRevision: 'main',
      },
      destination: {
        server: 'https://kubernetes.default.svc',
        namespace: 'recommendations',
      },
      syncPolicy: { automated: { selfHeal: true, prune: false } },
      ignoreDifferences: [
        { group: 'apps', kind: 'Deployment', jsonPointers: ['/spec/replicas'] },
        { kind: 'Service', jsonPointers: ['/spec'] },
      ],
    },
    status: {
      sync: { status: 'Synced', revision },
      health: { status: 'Healthy' },
      history: [{ id: 1, revision }],
    },
  };
}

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

/** Argo CD and Flux do not run here. These are the objects that they would keep, with their status set. */
export async function createDeployerObjects(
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
    namespace('argocd'),
    namespace('flux-system'),
    definition('argoproj.io', 'v1alpha1', 'Application', 'applications'),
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
    cluster.kubectl(['get', 'applications,gitrepositories,kustomizations']),
  );
  await create([
    application(repository, revision),
    ...fluxObjects(repository, revision),
  ]);
}
