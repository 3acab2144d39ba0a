import fc from 'fast-check';
import {
  dictionary,
  object,
  oneOf,
  remove,
  set,
  some,
  text,
} from './arbitraryParts';

const amounts = some({
  cpu: oneOf(0.5, '500m', '0.50'),
  memory: oneOf('1Gi', '1024Mi', 1073741824),
});

const container = some({
  imagePullPolicy: oneOf('Always', 'IfNotPresent', ''),
  args: fc.array(text, { maxLength: 3 }),
  stdin: fc.boolean(),
  resources: some({ limits: amounts, requests: amounts }),
  ports: fc.subarray([
    { containerPort: 53 },
    { containerPort: 53, protocol: 'UDP' },
    { containerPort: 80, hostPort: 0 },
  ]),
  securityContext: some({
    privileged: oneOf(false),
    runAsUser: oneOf(0, 1000),
  }),
  readinessProbe: some({ periodSeconds: oneOf(0, 5, 10) }).map(probe => ({
    ...probe,
    httpGet: { port: 80 },
  })),
});

const podSpec = some({
  hostIPC: fc.boolean(),
  automountServiceAccountToken: fc.boolean(),
  terminationGracePeriodSeconds: oneOf(0, 30, 60),
  nodeSelector: oneOf({}, { disk: 'ssd' }),
  tolerations: fc.subarray([
    { operator: 'Exists' },
    { key: 'spot', value: '' },
  ]),
  volumes: fc.subarray([
    { name: 'a', emptyDir: {} },
    { name: 'b', secret: { secretName: 'b' } },
  ]),
});

function podEdits(pointer, field, pod) {
  const [app] = pod.containers;
  const [at, named] = [
    `${pointer}/containers/0`,
    `${field}.containers[name=app]`,
  ];
  const optional = (name, make) =>
    pod[name] === undefined
      ? []
      : [make(`${pointer}/${name}`, `${field}.${name}`)];
  return [
    set(`${at}/image`, 'app:hotfix', `${named}.image`, app.image),
    set(
      `${at}/args`,
      ['--debug', ...(app.args ?? [])],
      `${named}.args`,
      app.args?.[0],
    ),
    set(
      `${at}/resources/limits`,
      { ...app.resources?.limits, cpu: 3 },
      `${named}.resources.limits.cpu`,
      app.resources?.limits?.cpu,
    ),
    set(
      `${at}/env/0`,
      { name: 'NEW', value: '1' },
      `${named}.env[name=NEW]`,
      undefined,
    ),
    set(
      `${at}/env/0/value`,
      'edited by hand',
      `${named}.env[name=${app.env[0].name}].value`,
      app.env[0].value,
    ),
    remove(`${at}/env/0`, `${named}.env[name=${app.env[0].name}]`),
    set(
      `${pointer}/containers/0`,
      { name: 'debug', image: 'shell' },
      `${field}.containers[name=debug]`,
      undefined,
    ),
    set(
      `${pointer}/nodeSelector`,
      { ...pod.nodeSelector, zone: 'a' },
      `${field}.nodeSelector.zone`,
      undefined,
    ),
    set(
      `${pointer}/terminationGracePeriodSeconds`,
      7,
      `${field}.terminationGracePeriodSeconds`,
      pod.terminationGracePeriodSeconds,
    ),
    ...optional('automountServiceAccountToken', remove),
    ...(app.readinessProbe
      ? [remove(`${at}/readinessProbe`, `${named}.readinessProbe`)]
      : []),
  ];
}

const pod = fc
  .tuple(
    podSpec,
    container,
    oneOf('app', 'app:1', 'app:latest'),
    dictionary(text),
  )
  .map(([spec, rest, image, env]) => ({
    ...spec,
    containers: [
      {
        name: 'app',
        image,
        env: Object.entries(env).map(([name, value]) => ({ name, value })),
        ...rest,
      },
    ],
  }));

export const workload = kind =>
  fc
    .tuple(pod, some(kind === 'DaemonSet' ? {} : { replicas: fc.nat(3) }))
    .map(([spec, rest]) => {
      const labels = { app: 'web' };
      return object(
        'apps/v1',
        kind,
        {
          spec: {
            ...rest,
            selector: { matchLabels: labels },
            template: { metadata: { labels }, spec },
          },
        },
        [
          ...podEdits('/spec/template/spec', 'spec.template.spec', spec),
          ...(kind === 'DaemonSet'
            ? []
            : [set('/spec/replicas', 9, 'spec.replicas', rest.replicas)]),
        ],
      );
    });

export const cronJob = fc
  .tuple(pod, some({ suspend: oneOf(false) }))
  .map(([spec, rest]) =>
    object(
      'batch/v1',
      'CronJob',
      {
        spec: {
          ...rest,
          schedule: '@daily',
          jobTemplate: {
            spec: { template: { spec: { ...spec, restartPolicy: 'Never' } } },
          },
        },
      },
      [
        ...podEdits(
          '/spec/jobTemplate/spec/template/spec',
          'spec.jobTemplate.spec.template.spec',
          spec,
        ),
        set('/spec/suspend', true, 'spec.suspend', rest.suspend),
      ],
    ),
  );
