import { conditions, healthOf } from '../__testUtils__/objects';

const AUTOSCALER = 'autoscaling/HorizontalPodAutoscaler';
const balancer = ingress => ({ loadBalancer: { ingress } });

it.each([
  [
    'Healthy',
    'networking.k8s.io/Ingress',
    balancer([{ hostname: 'a.example' }]),
  ],
  [
    'Degraded',
    'networking.k8s.io/Ingress',
    balancer([{ ports: [{ error: 'Taken' }] }]),
  ],
  [
    'Healthy',
    AUTOSCALER,
    conditions('AbleToScale=True', 'ScalingLimited=True'),
  ],
  [
    'Degraded',
    AUTOSCALER,
    conditions(
      'AbleToScale=True',
      'ScalingActive=False/FailedGetResourceMetric',
    ),
  ],
  ['Progressing', AUTOSCALER, {}],
  [
    'Healthy',
    'policy/PodDisruptionBudget',
    { currentHealthy: 1, desiredHealthy: 1 },
  ],
  ['Degraded', 'policy/PodDisruptionBudget', { desiredHealthy: 1 }],
  ['Degraded', 'PersistentVolumeClaim', { phase: 'Lost' }],
  [
    'Progressing',
    'PersistentVolumeClaim',
    { phase: 'Bound', ...conditions('Resizing=True') },
  ],
  ['Suspended', 'PersistentVolume', { phase: 'Released' }],
  ['Degraded', 'Node', conditions('Ready=True', 'DiskPressure=True')],
  [
    'Degraded',
    'apiextensions.k8s.io/CustomResourceDefinition',
    conditions('NamesAccepted=False'),
  ],
  [
    'Healthy',
    'certificates.k8s.io/CertificateSigningRequest',
    { certificate: 'YQ==' },
  ],
  [
    'Degraded',
    'certificates.k8s.io/CertificateSigningRequest',
    conditions('Denied=True'),
  ],
])('is %s for a %s with %j', (expected, kind, status) => {
  expect(healthOf(kind, { status })).toMatch(`${expected}: `);
});

it('waits for an address only for a Service of type LoadBalancer', () => {
  expect(healthOf('Service', { spec: { type: 'LoadBalancer' } })).toMatch(
    /^Progressing/,
  );
  expect(healthOf('Service', { spec: { type: 'NodePort' } })).toMatch(
    /^Healthy/,
  );
});

it('calls a cordoned Node suspended', () => {
  const node = {
    spec: { unschedulable: true },
    status: conditions('Ready=True'),
  };
  expect(healthOf('Node', node)).toMatch(/^Suspended/);
});

it.each([
  ['Healthy', JSON.stringify(conditions('AbleToScale=True').conditions)],
  ['Progressing', '[broken'],
])('is %s for a v1 autoscaler annotated with %s', (expected, text) => {
  const annotations = { 'autoscaling.alpha.kubernetes.io/conditions': text };
  expect(healthOf(AUTOSCALER, { metadata: { annotations } })).toMatch(
    `${expected}: `,
  );
});
