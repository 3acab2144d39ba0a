import { compareFreeForm } from '../__testUtils__/compareFreeForm';
import { parseComparisonSettings } from './settings';

const desired = { spec: { size: 1, sizeLimit: 1 } };
const live = { spec: { size: 2, sizeLimit: 2, 'example.com/tier': 'gold' } };
const TIER = 'spec["example.com/tier"]';
const ALL = ['spec.size', 'spec.sizeLimit', TIER];
const fields = list => list.map(({ field }) => field);

it.each([
  [{ path: 'spec.size' }, ['spec.size']],
  [{ path: 'spec["size"]' }, ['spec.size']],
  [{ path: 'spec.size*' }, ['spec.size', 'spec.sizeLimit']],
  [{ path: 'spec["example.com/*"]' }, [TIER]],
  [{ path: 'spec', kind: 'Widget', namespace: 'sh*', name: 'web' }, ALL],
  [{ path: '*', kind: 'widget' }, ALL],
  [{ manager: 'kubectl-*' }, ALL],
  [{ path: 'spec', kind: 'Deployment' }, []],
  [{ path: 'spec', name: 'we' }, []],
  [{ path: 'spec', manager: 'k9s' }, []],
])('the rule %j ignores %j', (rule, expected) => {
  const { ignored, findings } = compareFreeForm(desired, live, {
    settings: { ignore: [{ ...rule, reason: 'Known' }] },
  });
  expect(ignored).toMatchObject(
    expected.map(field => ({ field, reason: 'Known' })),
  );
  expect(fields(findings)).toEqual(
    ALL.filter(field => !expected.includes(field)),
  );
});

it('lets a configured controller add fields, but not change declared ones', () => {
  const { findings, ownedByOthers } = compareFreeForm(desired, live, {
    manager: 'tuner-v2',
    settings: { controllers: ['tuner-*'] },
  });
  expect(ownedByOthers).toMatchObject([{ field: TIER, manager: 'tuner-v2' }]);
  expect(findings).toMatchObject([
    { cause: 'controller' },
    { cause: 'controller' },
  ]);
});

it('reports what a configured deployer left, although its name suggests a controller', () => {
  const { findings } = compareFreeForm(desired, live, {
    manager: 'release-manager',
    settings: { deployers: ['release-manager'] },
  });
  expect(fields(findings)).toEqual(ALL);
});

it.each([
  [{ ignore: [{ path: 'spec' }] }, 'Invalid rules.ignore.0.reason'],
  [
    { ignore: [{ kind: 'Job', reason: 'x' }] },
    'a rule needs a path or a manager',
  ],
  [{ ignores: [] }, 'Unrecognized key: "ignores"'],
  [{ controllers: 'tuner' }, 'Invalid rules.controllers'],
  ...[
    '/spec/replicas',
    '.spec.replicas',
    '$.spec',
    'metadata.labels.example.com/tier',
    'spec.a[',
    'spec..a',
  ].map(path => [
    { mask: [{ path }] },
    'Invalid rules.mask.0.path: write a path as findings print it',
  ]),
])('refuses the settings %j', (settings, message) => {
  expect(() => parseComparisonSettings(settings, 'rules')).toThrow(message);
});
