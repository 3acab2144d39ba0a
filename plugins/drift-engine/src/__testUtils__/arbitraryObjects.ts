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
import { cronJob, workload } from './arbitraryWorkloads';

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
