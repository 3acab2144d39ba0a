import { component } from '../../../__testUtils__/portal';
import { startWorld } from '../../../__testUtils__/world';

const CRD = {
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name: 'applications.argoproj.io' },
  spec: {
    group: 'argoproj.io',
    scope: 'Namespaced',
    names: { kind: 'Application', plural: 'applications' },
    versions: [
      {
        name: 'v1alpha1',
        served: true,
        storage: true,
        schema: {
          openAPIV3Schema: {
            type: 'object',
            'x-kubernetes-preserve-unknown-fields': true,
          },
        },
      },
    ],
  },
};

export const configMap = (name, data, labels?) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name, labels },
  data,
});

export const documents = (...objects) =>
  objects.map(object => JSON.stringify(object)).join('\n---\n');

/** The test world, with Applications in it. Argo CD does not run: `sync` stands in for it. */
export async function startArgoWorld() {
  const world = await startWorld();
  const kubectl = (args, input?) => world.cluster.kubectl(args, input);
  const list = items =>
    JSON.stringify({ apiVersion: 'v1', kind: 'List', items });
  const namespace = name => ({
    apiVersion: 'v1',
    kind: 'Namespace',
    metadata: { name },
  });
  const apply = (...items) => kubectl(['apply', '-f', '-'], list(items));
  await apply(CRD, namespace('argocd'));
  await kubectl([
    'wait',
    '--for=condition=Established',
    'crd/applications.argoproj.io',
  ]);

  return {
    ...world,
    kubectl,
    apply,
    /** It deploys the folder of its name to the namespace of its name. */
    application: (
      name,
      { source = {}, ...spec } = {},
      status = {},
      labels = {},
    ) => ({
      apiVersion: 'argoproj.io/v1alpha1',
      kind: 'Application',
      metadata: { name, namespace: 'argocd', labels },
      spec: {
        project: 'default',
        destination: {
          server: 'https://kubernetes.default.svc',
          namespace: name,
        },
        source: {
          repoURL: `${world.repositoryUrl}.git`,
          path: name,
          targetRevision: 'HEAD',
          ...source,
        },
        ...spec,
      },
      status: {
        sync: { status: 'Synced' },
        health: { status: 'Healthy' },
        ...status,
      },
    }),
    sync: (name, ...objects) =>
      kubectl(
        ['-n', name, 'apply', '--field-manager=argocd-controller', '-f', '-'],
        list([namespace(name), ...objects]),
      ),
    entity: (name, annotations = { 'argocd/app-name': name }) =>
      component(name, annotations),
  };
}
