import { withEdits, withoutEdits } from '../model/holds/edits';
import { argoCdHolds } from './argocd/holds';
import { fluxHolds } from './flux/holds';

const TIMES = {
  since: '2030-12-31T23:55:30.000Z',
  until: '2031-01-01T01:00:00.000Z',
};
const WEB = {
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  namespace: 'shop',
  name: 'web',
};
const part = (more = {}) => ({
  resource: WEB,
  path: ['spec', 'replicas'],
  type: 'changed',
  ...more,
});
const ENV = {
  type: 'added',
  manager: 'kubectl-set',
  path: ['env', { name: 'DEBUG' }],
};

/** For each option, the fields that it writes, or why it cannot. */
const outline = options =>
  options.map(
    ({ reach, edits, reason }) =>
      reason ?? `${reach}: ${edits.map(({ at }) => at.at(-1))}`,
  );

describe('Argo CD', () => {
  const spec = { syncPolicy: { automated: { selfHeal: true } } };
  const object = (kind, name, more = {}) => ({
    apiVersion: 'argoproj.io/v1alpha1',
    kind,
    metadata: { name, namespace: 'argocd' },
    ...more,
  });
  const app = object('Application', 'web', { spec });
  const plan = (live, parts?, others = {}, hasApi = false) =>
    argoCdHolds(
      live,
      { ...TIMES, parts },
      async ({ kind }) =>
        ({ AppProject: object('AppProject', 'default'), ...others })[kind],
      hasApi,
    );

  it('says what a rule by manager cannot hold', async () => {
    const scope = {
      ...TIMES,
      manager: 'tuner',
      parts: [{ resource: WEB, path: [] }],
    };
    const [byRule] = await argoCdHolds(
      app,
      scope,
      async () => undefined,
      false,
    );
    expect(byRule.remark).toContain('still undoes a scale to zero');
  });
  const PAUSES = [
    'deployment: enabled',
    'deployment: syncWindows',
    'deployment: automated',
    'deployment: argocd.argoproj.io/skip-reconcile',
  ];
  const BY_RULE = 'fields: ignoreDifferences,syncOptions';

  it("does not take the controller's status writes for a parent", async () => {
    const metadata = {
      ...app.metadata,
      annotations: {
        'kubectl.kubernetes.io/last-applied-configuration': JSON.stringify({
          spec,
        }),
      },
      managedFields: [
        { manager: 'argocd-application-controller', operation: 'Update' },
      ],
    };
    expect(outline(await plan({ ...app, metadata }))).toEqual(PAUSES);
  });

  it.each([
    ['a changed field', part(), [BY_RULE, ...PAUSES]],
    ['an added env var', part(ENV), ['fields: ']],
    [
      'an item added to a custom resource',
      part({ ...ENV, resource: { ...WEB, apiVersion: 'example.com/v1' } }),
      [BY_RULE, ...PAUSES],
    ],
    ['a deleted object', part({ type: 'missing', path: [] }), PAUSES],
    [
      'an object that is not pruned',
      part({ type: 'extraneous', path: [] }),
      ['fields: '],
    ],
  ])('holds %s', async (_name, held, expected) => {
    expect(outline(await plan(app, [held]))).toEqual(expected);
  });

  it('promises nothing that a sync by hand would undo', async () => {
    const manual = { ...app, spec: {} };
    expect(
      outline(await plan(manual, [part({ type: 'missing', path: [] })])),
    ).toEqual(["Argo CD's next sync will undo this"]);
  });

  it('releases a hold that a person has applied along with a copy of the object', async () => {
    const [{ edits }] = await plan(app, [part()]);
    const held = withEdits(app, edits);
    const annotations = {
      'kubectl.kubernetes.io/last-applied-configuration': JSON.stringify(held),
    };
    const copy = { ...held, metadata: { ...held.metadata, annotations } };
    expect(withoutEdits(copy, edits).spec).toEqual(spec);
  });

  it('writes no rule that would blind its only view of a Secret', async () => {
    const secret = part({
      resource: { ...WEB, apiVersion: 'v1', kind: 'Secret' },
    });
    expect(outline(await plan(app, [secret], {}, true))).toEqual(PAUSES);
  });

  it('writes what an ApplicationSet overlooks', async () => {
    const ownerReferences = [{ kind: 'ApplicationSet', name: 'fleet' }];
    const ignoreApplicationDifferences = [
      { jqPathExpressions: ['.spec.syncPolicy'] },
    ];
    const ApplicationSet = { spec: { ignoreApplicationDifferences } };
    const live = { ...app, metadata: { ...app.metadata, ownerReferences } };
    const undone =
      'ApplicationSet fleet would undo a change of the Application';
    expect(outline(await plan(live, [part()], { ApplicationSet }))).toEqual([
      undone,
      ...PAUSES.slice(0, 3),
      undone,
    ]);
  });

  it("opens no door that the project's allow window keeps shut", async () => {
    const windowBeside = async syncWindows =>
      (
        await plan(app, undefined, {
          AppProject: object('AppProject', 'default', {
            spec: { syncWindows },
          }),
        })
      )[1].edits[0].value;
    const window = {
      kind: 'deny',
      schedule: '45 23 31 12 *',
      duration: '4500s',
      timeZone: 'UTC',
      applications: ['web'],
    };
    expect(await windowBeside([])).toEqual({ ...window, manualSync: true });
    expect(
      await windowBeside([{ kind: 'allow', applications: ['*'] }]),
    ).toEqual(window);
  });
});

describe('Flux', () => {
  const live = (kind, spec = {}) => ({
    apiVersion: 'toolkit.fluxcd.io/v1',
    kind,
    metadata: { name: 'web' },
    spec,
  });
  const at = 'schema.openAPIV3Schema.properties.spec.properties.ignore'.split(
    '.',
  );
  const definition = {
    spec: { versions: [withEdits({}, [{ at, value: { type: 'array' } }])] },
  };
  const OBJECT = 'objects: kustomize.toolkit.fluxcd.io/reconcile';
  const ALL = 'deployment: suspend';

  it.each([
    ['a field', live('Kustomization'), part(), ['fields: ignore', OBJECT, ALL]],
    [
      'a list item, which a pointer cannot name',
      live('Kustomization'),
      part(ENV),
      [OBJECT, ALL],
    ],
    [
      'what a controller has added',
      live('Kustomization'),
      part({ ...ENV, manager: 'injector' }),
      ['fields: '],
    ],
    [
      'a deleted object',
      live('Kustomization'),
      part({ type: 'missing', path: [] }),
      [ALL],
    ],
    [
      'a field of a release that corrects nothing',
      live('HelmRelease'),
      part(),
      [expect.stringContaining('its next upgrade may undo this')],
    ],
  ])('holds %s', async (_name, object, held, expected) => {
    const options = await fluxHolds(
      object,
      { ...TIMES, parts: [held] },
      async () => definition,
    );
    expect(outline(options)).toEqual(expected);
  });
});
