import { component } from '../../../__testUtils__/portal';

const KINDS = {
  Kustomization: ['kustomize', 'v1', 'kustomizations'],
  HelmRelease: ['helm', 'v2', 'helmreleases'],
  GitRepository: ['source', 'v1', 'gitrepositories'],
  HelmChart: ['source', 'v1', 'helmcharts'],
  HelmRepository: ['source', 'v1', 'helmrepositories'],
  // An older version, as clusters before Flux 2.6 serve it.
  OCIRepository: ['source', 'v1beta2', 'ocirepositories'],
};

// Without a status subresource, a test writes the status along with the spec.
const definitions = Object.entries(KINDS).map(
  ([kind, [controller, version, plural]]) => ({
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.${controller}.toolkit.fluxcd.io` },
    spec: {
      group: `${controller}.toolkit.fluxcd.io`,
      scope: 'Namespaced',
      names: { kind, plural },
      versions: [
        {
          name: version,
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
  }),
);

export const READY = { conditions: [{ type: 'Ready', status: 'True' }] };

export const fluxObject = (kind, name, spec, status = {}) => ({
  apiVersion: `${KINDS[kind][0]}.toolkit.fluxcd.io/${KINDS[kind][1]}`,
  kind,
  metadata: {
    name,
    namespace: 'flux-system',
    labels: { 'backstage.io/kubernetes-id': name },
  },
  spec: { interval: '10m', ...spec },
  status,
});

export const configMap = (name, data, metadata = {}) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name, namespace: 'flux-system', ...metadata },
  data,
});

export const secret = (name, stringData, metadata = {}) => ({
  apiVersion: 'v1',
  kind: 'Secret',
  metadata: { name, namespace: 'flux-system', ...metadata },
  stringData,
});

export const namespace = name => ({
  apiVersion: 'v1',
  kind: 'Namespace',
  metadata: { name },
});

export const fluxEntity = (name, cluster = 'main') =>
  component(name, {
    'backstage.io/kubernetes-id': name,
    ...(cluster && { 'backstage.io/kubernetes-cluster': cluster }),
  });

/** Applies as kustomize-controller does. */
export const apply = (world, ...items) =>
  world.cluster.kubectl(
    [
      'apply',
      '--server-side',
      '--force-conflicts',
      '--field-manager=kustomize-controller',
      '-f',
      '-',
    ],
    JSON.stringify({ apiVersion: 'v1', kind: 'List', items }),
  );

/** Flux's kinds, and a GitRepository `services` for the world's repository. */
export async function installFlux(world) {
  await apply(world, namespace('flux-system'), ...definitions);
  await world.cluster.kubectl([
    'wait',
    '--for=condition=Established',
    'crd',
    '--all',
  ]);
  await apply(
    world,
    fluxObject('GitRepository', 'services', {
      url: `${world.repositoryUrl}.git`,
      ref: { branch: 'main' },
    }),
  );
}

export const SERVICES = { kind: 'GitRepository', name: 'services' };

export const unknownBecause = text => ({
  sync: 'Unknown',
  targets: [{ problem: { message: expect.stringContaining(text) } }],
});

export const file = (name, data, metadata = {}) =>
  JSON.stringify(configMap(name, data, { namespace: undefined, ...metadata }));

export const kustomization = (name, spec = {}, status = {}) =>
  fluxObject(
    'Kustomization',
    name,
    {
      sourceRef: SERVICES,
      path: `./${name}`,
      prune: true,
      targetNamespace: name,
      ...spec,
    },
    status,
  );
