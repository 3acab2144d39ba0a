import { type ControlPlane, GitRepository } from 'drift-testbed';
import { cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { CHECKOUT } from './options';

/** Makes the Git repository and deploys each of its services to the namespace of its name. */
export async function deployServices(
  cluster: ControlPlane,
  folder: string,
): Promise<void> {
  const repository = await GitRepository.create(folder);
  cpSync(join(CHECKOUT, 'demo/repository'), folder, { recursive: true });
  await repository.commit({}, 'Add the services');

  const deploy = async (service: string) => {
    await cluster.kubectl(['create', 'namespace', service]);
    await cluster.kubectl([
      '-n',
      service,
      'apply',
      '-R',
      '-f',
      join(folder, 'services', service, 'k8s'),
    ]);
  };
  const deployEnvironment = async (environment: string) => {
    const namespace = `search-${environment}`;
    await cluster.kubectl(['create', 'namespace', namespace]);
    await cluster.kubectl([
      '-n',
      namespace,
      'apply',
      '-f',
      join(folder, 'services/search/k8s', environment),
    ]);
  };
  const services = readdirSync(join(folder, 'services')).filter(
    service => service !== 'search',
  );
  await Promise.all([
    ...services.map(deploy),
    ...['staging', 'production'].map(deployEnvironment),
  ]);
}

const patch = (resource: string, body: object, manager = 'kubectl-edit') => [
  'patch',
  resource,
  `--field-manager=${manager}`,
  '-p',
  JSON.stringify(body),
];

const podSpec = (spec: object) => ({ spec: { template: { spec } } });

const GATEWAY_HOTFIX = `server {
  listen 8080;
  client_max_body_size 50m;

  location /api/ {
    proxy_pass http://payments.payments;
    proxy_read_timeout 120s;
    proxy_next_upstream off;
  }

  location / {
    proxy_pass http://web.web;
  }
}
`;

/** What people and controllers did after the deployment: namespace, then kubectl's arguments. */
const EDITS: Array<[string, string[]]> = [
  [
    'payments',
    [
      'set',
      'image',
      'deployment/payments',
      'app=registry.example.com/payments:4.2.1-hotfix',
    ],
  ],
  [
    'payments',
    ['set', 'resources', 'deployment/payments', '--limits=memory=1Gi'],
  ],
  [
    'payments',
    patch('secret/payments', {
      stringData: { apiKey: 'demo-rotated-by-hand' },
    }),
  ],
  [
    'gateway',
    patch('configmap/gateway', { data: { 'nginx.conf': GATEWAY_HOTFIX } }),
  ],
  [
    'gateway',
    patch(
      'deployment/gateway',
      podSpec({
        containers: [
          { name: 'debug', image: 'busybox:1.37', args: ['sleep', '1d'] },
        ],
      }),
      'k9s',
    ),
  ],
  ['search-production', ['scale', 'deployment/search', '--replicas=6']],
  ['reports', ['delete', 'configmap/reports']],
  ['reports', patch('cronjob/reports', { spec: { suspend: true } })],
  // Not drift: an injector's sidecar.
  [
    'inventory',
    patch(
      'deployment/inventory',
      podSpec({
        containers: [
          { name: 'proxy', image: 'registry.example.com/proxy:2.1' },
        ],
      }),
      'mesh-injector',
    ),
  ],
];

export async function causeDrift(cluster: ControlPlane): Promise<void> {
  for (const [namespace, args] of EDITS)
    await cluster.kubectl(['-n', namespace, ...args]);
}
