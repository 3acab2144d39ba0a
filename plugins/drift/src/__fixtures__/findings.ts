import type { Finding } from 'backstage-plugin-drift-common';
import { finding, resource } from './builders';

const container = ['spec', 'template', 'spec', 'containers', { name: 'app' }];
const containerField = 'spec.template.spec.containers[name=app]';

function inContainer(name: string, overrides: Partial<Finding>): Finding {
  return finding({
    id: name,
    path: [...container, name],
    field: `${containerField}.${name}`,
    ...overrides,
  });
}

function inData(key: string, overrides: Partial<Finding>): Finding {
  return finding({
    id: key,
    resource: resource('ConfigMap'),
    path: ['data', key],
    field: `data.${key}`,
    ...overrides,
  });
}

function proxyConfig(timeout: string): string {
  const routes = Array.from(
    { length: 14 },
    (_, index) => `  location /v${index} { proxy_pass http://api; }`,
  );
  return [
    'server {',
    ...routes,
    `  proxy_read_timeout ${timeout};`,
    '}',
    '',
  ].join('\n');
}

/** One of each shape that the side-by-side view has to draw. */
export const variedFindings: Finding[] = [
  inContainer('image', { desired: 'shop/web:1.4.2', live: 'shop/web:hotfix' }),
  inContainer('env', {
    type: 'added',
    path: [...container, 'env', { name: 'DEBUG' }],
    field: `${containerField}.env[name=DEBUG]`,
    desired: undefined,
    live: { name: 'DEBUG', value: 'true' },
    manager: 'kubectl-set',
  }),
  inContainer('args', {
    desired: ['serve', '--port=8080', '--cache'],
    live: ['serve', '--verbose', '--port=8080'],
    cause: 'git-change',
    manager: 'argocd-controller',
  }),
  inContainer('imagePullPolicy', {
    type: 'added',
    desired: undefined,
    live: 'Always',
    default: 'IfNotPresent',
  }),
  inData('proxy', { desired: proxyConfig('30s'), live: proxyConfig('300s') }),
  inData('greeting', { desired: 'Hello', live: 'Hello  ' }),
  inData('region', {
    type: 'removed',
    desired: '',
    live: undefined,
    manager: undefined,
    writtenAt: undefined,
  }),
  inData('password', {
    resource: resource('Secret'),
    desired: '(hidden)',
    live: '(hidden)',
    masked: true,
  }),
  finding({
    id: 'port',
    resource: resource('Service'),
    path: ['spec', 'ports', { port: 80 }, 'targetPort'],
    field: 'spec.ports[port=80].targetPort',
    desired: 8080,
    live: '8080',
  }),
  finding({
    id: 'account',
    type: 'missing',
    cause: 'unknown',
    resource: resource('ServiceAccount'),
    path: [],
    field: '',
    desired: undefined,
    live: undefined,
    manager: undefined,
    detail: 'It is declared in deploy/account.yaml.',
  }),
];

export function manyFindings(length: number): Finding[] {
  return Array.from({ length }, (_, index) =>
    inData(`flag${index}`, {
      resource: resource('ConfigMap', `flags-${Math.floor(index / 8)}`),
      desired: 'off',
      live: 'on',
    }),
  );
}
