import fc from 'fast-check';

/*
 * Each arbitrary gives a manifest and hand edits that are valid for it. An edit is a JSON patch
 * with the one finding that it must cause, worked out without the engine.
 */
const edit = (op, path, value, field, type) => ({
  patch: [{ op, path, value }],
  finding: { field, type },
});
const set = (path, value, field, declared) =>
  edit('add', path, value, field, declared === undefined ? 'added' : 'changed');
const remove = (path, field) =>
  edit('remove', path, undefined, field, 'removed');

const some = fields => fc.record(fields, { requiredKeys: [] });
const oneOf = (...values) => fc.constantFrom(...values);
const text = fc.oneof(
  oneOf('', 'no', '0644', '1e3', 'a\nb\n', '<&>'),
  fc.string({ unit: 'grapheme', maxLength: 8 }),
);
const keys = fc.subarray(['a', 'b-c', 'D_E', 'constructor'], { minLength: 1 });
const dictionary = value =>
  keys.chain(names =>
    fc.record(Object.fromEntries(names.map(name => [name, value]))),
  );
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

function object(apiVersion, kind, body, edits) {
  const metadata = { name: 'web', labels: { app: 'web' } };
  const addLabel = set(
    '/metadata/labels/example.com~1by',
    'hand',
    'metadata.labels["example.com/by"]',
    undefined,
  );
  return {
    manifest: { apiVersion, kind, metadata, ...body },
    edits: [...edits, addLabel],
  };
}

const workload = kind =>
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

const cronJob = fc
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

const service = fc
  .tuple(
    some({
      type: oneOf('ClusterIP', 'NodePort', 'LoadBalancer'),
      sessionAffinity: oneOf('None', 'ClientIP'),
    }),
    some({ protocol: oneOf('TCP'), targetPort: oneOf(80, 'http') }),
  )
  .map(([spec, port]) =>
    object(
      'v1',
      'Service',
      {
        spec: {
          ...spec,
          selector: { app: 'web' },
          ports: [{ name: 'http', port: 80, ...port }],
        },
      },
      [
        set(
          '/spec/ports/0/targetPort',
          9090,
          'spec.ports[port=80,protocol=TCP].targetPort',
          port.targetPort,
        ),
        set(
          '/spec/ports/-',
          { name: 'debug', port: 5005 },
          'spec.ports[port=5005,protocol=TCP]',
          undefined,
        ),
        set('/spec/selector/app', 'other', 'spec.selector.app', 'web'),
      ],
    ),
  );

const dataHolder = (kind, field) =>
  dictionary(text).map(data => {
    const [key] = Object.keys(data);
    return object('v1', kind, { [field]: data }, [
      set(`/data/${key}`, 'ZWRpdGVkIGJ5IGhhbmQ=', `data.${key}`, data[key]),
      set('/data/extra', 'ZXh0cmE=', 'data.extra', undefined),
      remove(`/data/${key}`, `data.${key}`),
    ]);
  });

const role = fc
  .shuffledSubarray(['get', 'list', 'watch'], { minLength: 1 })
  .map(verbs =>
    object(
      'rbac.authorization.k8s.io/v1',
      'Role',
      { rules: [{ apiGroups: [''], resources: ['pods'], verbs }] },
      [
        set('/rules/0/verbs/-', 'delete', 'rules[0].verbs', verbs),
        set(
          '/rules/0/resourceNames',
          ['a'],
          'rules[0].resourceNames',
          undefined,
        ),
      ],
    ),
  );

const autoscaler = some({
  minReplicas: oneOf(1, 2),
  behavior: some({ scaleDown: some({ selectPolicy: oneOf('Min') }) }),
}).map(spec =>
  object(
    'autoscaling/v2',
    'HorizontalPodAutoscaler',
    {
      spec: {
        ...spec,
        maxReplicas: 9,
        scaleTargetRef: {
          apiVersion: 'apps/v1',
          kind: 'Deployment',
          name: 'other',
        },
      },
    },
    [
      set('/spec/minReplicas', 5, 'spec.minReplicas', spec.minReplicas),
      set('/spec/maxReplicas', 50, 'spec.maxReplicas', 9),
    ],
  ),
);

/** One object of each kind, each with one hand edit. */
export const objectsWithEdits = fc.tuple(
  ...[
    ...['Deployment', 'StatefulSet', 'DaemonSet'].map(workload),
    ...[cronJob, service, role, autoscaler],
    ...[dataHolder('ConfigMap', 'data'), dataHolder('Secret', 'stringData')],
  ].map(arbitrary =>
    arbitrary.chain(({ manifest, edits }) =>
      oneOf(...edits).map(chosen => ({ manifest, ...chosen })),
    ),
  ),
);
