import { startControlPlane } from 'drift-testbed';
import { dirname } from 'node:path';
import { object, setUpCommand } from '../__testUtils__/command';

const { drift, execute, write } = setUpCommand();
let cluster;
let reader;

beforeAll(async () => {
  cluster = await startControlPlane();
  reader = {
    env: {
      KUBECONFIG: (await cluster.accounts.createReader('reader')).kubeconfig,
    },
  };
});
afterAll(() => cluster?.stop());

async function diff(...args) {
  const { code, stdout } = await drift(['diff', ...args, '-o', 'json'], reader);
  return { code, ...JSON.parse(stdout) };
}

async function helm(...args) {
  const { code, stderr } = await execute('helm', args, {
    env: { KUBECONFIG: cluster.kubeconfig },
  });
  if (code) throw new Error(stderr);
}

const template = (kind, name, body) =>
  `apiVersion: v1\nkind: ${kind}\nmetadata:\n  name: ${name}\n${body}\n`;

function writeChart(name, templates, chart = {}) {
  write(`${name}/values.yaml`, 'colour: red\nsize: small\n');
  for (const [file, text] of Object.entries(templates))
    write(`${name}/templates/${file}`, text);
  return dirname(
    write(`${name}/Chart.yaml`, {
      apiVersion: 'v2',
      name,
      version: '1.0.0',
      ...chart,
    }),
  );
}

const SETTINGS = template(
  'ConfigMap',
  '{{ .Release.Name }}',
  'data:\n  colour: {{ .Values.colour }}\n  size: {{ .Values.size }}',
);

describe('a chart', () => {
  it('labels an upgrade and a rollback by hand with their revisions', async () => {
    const chart = writeChart('web', {
      'settings.yaml': SETTINGS,
      'extra.yaml': `{{ if .Values.extra }}\n${template('ServiceAccount', 'extra', '')}{{ end }}`,
    });
    const values = [
      '--values',
      write('base.yaml', 'colour: green\nsize: large'),
      '--values',
      write('production.yaml', 'colour: blue'),
    ];
    const target = [chart, '-n', 'web', '--release', 'shop', ...values];
    await helm(
      'install',
      'shop',
      chart,
      '-n',
      'web',
      '--create-namespace',
      ...values,
    );
    expect(await diff(...target)).toMatchObject({
      code: 0,
      findings: [],
      conflicts: [],
    });

    await helm(
      'upgrade',
      'shop',
      chart,
      '-n',
      'web',
      ...values,
      '--set',
      'colour=pink,extra=true',
    );
    const upgrade = {
      cause: 'live-edit',
      detail: 'helm upgrade run by hand: release shop, revision 2',
    };
    expect((await diff(...target)).findings).toMatchObject([
      { field: 'data.colour', desired: 'blue', live: 'pink', ...upgrade },
    ]);
    expect((await diff(...target, '--extraneous')).findings).toMatchObject([
      {},
      { type: 'extraneous', resource: { name: 'extra' }, ...upgrade },
    ]);

    await helm('upgrade', 'shop', chart, '-n', 'web', ...values);
    expect((await diff(...target, '--extraneous')).code).toBe(0);
    await helm('rollback', 'shop', '2', '-n', 'web');
    expect((await diff(...target)).findings).toMatchObject([
      { detail: 'helm rollback run by hand: release shop, revision 4' },
    ]);
  });

  it('does not blame a hand for a change that is only in Git', async () => {
    const chart = writeChart('pending', { 'settings.yaml': SETTINGS });
    await helm('install', 'pending', chart);
    const { findings } = await diff(
      chart,
      '--release',
      'pending',
      '--values',
      write('next.yaml', 'size: huge'),
    );
    expect(findings).toMatchObject([
      {
        field: 'data.size',
        cause: 'unknown',
        detail: 'As Helm deployed it in release pending, revision 1',
      },
    ]);
  });

  it('does not blame a hand for a revert in Git that is not deployed yet', async () => {
    const chart = writeChart('reverted', { 'settings.yaml': SETTINGS });
    const causeWith = async (...values) =>
      (await diff(chart, '--release', 'reverted', ...values)).findings.map(
        ({ cause }) => cause,
      );
    await helm('install', 'reverted', chart);
    write('reverted/values.yaml', 'colour: blue\nsize: small\n');
    await helm('upgrade', 'reverted', chart);
    write('reverted/values.yaml', 'colour: red\nsize: small\n');
    expect(await causeWith()).toEqual(['unknown']);

    await helm(
      'upgrade',
      'reverted',
      chart,
      '--values',
      write('reverted/own.yaml', 'colour: green'),
    );
    const values = ['--values', write('reverted/own.yaml', 'colour: red')];
    expect(await causeWith(...values)).toEqual(['live-edit']);
    const env = {
      GIT_COMMITTER_DATE: new Date(Date.now() + 2000).toISOString(),
    };
    const identity = [
      '-c',
      'user.name=developer',
      '-c',
      'user.email=developer@example.com',
    ];
    for (const args of [
      ['init'],
      ['add', '.'],
      [...identity, 'commit', '-m', 'Revert'],
    ])
      await execute('git', ['-C', chart, ...args], { env });
    expect(await causeWith(...values)).toEqual(['unknown']);
  });

  it('finds a hand edit of a file that differs with each render, also through tpl', async () => {
    write('counted/files/app.ini', 'release = {{ .Release.Revision }}\n');
    const body =
      'data:\n  app.ini: {{ tpl (.Files.Get "files/app.ini") . | quote }}';
    const chart = writeChart('counted', {
      'settings.yaml': template('ConfigMap', 'counted', body),
    });
    await helm('install', 'counted', chart);
    await helm('upgrade', 'counted', chart);
    expect(await diff(chart, '--release', 'counted')).toMatchObject({
      code: 0,
    });
    await cluster.kubectl([
      'patch',
      'configmap/counted',
      '-p',
      '{"data":{"app.ini":"login = off"}}',
    ]);
    expect((await diff(chart, '--release', 'counted')).findings).toMatchObject([
      { live: 'login = off', manager: 'kubectl-patch' },
    ]);
  });

  it("uses the cluster's capabilities and local dependencies, and leaves out what it cannot know", async () => {
    writeChart('library', {
      'settings.yaml': SETTINGS.replace('Name }}', 'Name }}-library'),
    });
    const chart = writeChart(
      'varied',
      {
        '_helpers.tpl':
          '{{- define "uid" -}}{{ dig "metadata" "uid" "none" (lookup "v1" "Namespace" "" "default") }}{{- end -}}',
        'looked-up.yaml': template(
          'ConfigMap',
          'looked-up',
          'data:\n  uid: {{ include "uid" . }}\n  fixed: one',
        ),
        'random.yaml': template(
          'Secret',
          'random',
          'stringData:\n  password: {{ randAlphaNum 20 }}\n  user: admin',
        ),
        'renamed.yaml': template(
          'ConfigMap',
          'run-{{ randAlpha 8 | lower }}',
          '',
        ),
        'hook.yaml': template(
          'ConfigMap',
          'hook',
          '  annotations: {helm.sh/hook: test}',
        ),
        'capable.yaml': template(
          'ConfigMap',
          'capable',
          'data:\n  version: {{ .Capabilities.KubeVersion.Version }}\n  kind: "{{ .Capabilities.APIVersions.Has "apps/v1/Deployment" }}"',
        ),
      },
      {
        dependencies: [
          {
            name: 'library',
            version: '1.0.0',
            repository: 'file://../library',
          },
        ],
      },
    );
    const target = [chart, '--release', 'varied', '--extraneous'];
    await helm('dependency', 'build', chart);
    await helm('install', 'varied', chart);
    const vendored = await diff(...target);
    await execute('rm', ['-r', `${chart}/charts`]);
    for (const report of [vendored, await diff(...target)]) {
      expect(report).toMatchObject({ code: 0, objectCount: 5 });
      expect(
        report.notCompared.map(({ field, reason }) => [field, reason]).sort(),
      ).toEqual([
        [undefined, 'The chart gives it another name each time'],
        ['data.password', 'The chart renders another value each time'],
        [
          'data.uid',
          'The value may come from lookup in varied/templates/looked-up.yaml',
        ],
      ]);
    }

    await cluster.kubectl([
      'patch',
      'configmap/looked-up',
      '-p',
      '{"data":{"fixed":"two"}}',
    ]);
    await cluster.kubectl([
      'patch',
      'secret/random',
      '-p',
      '{"data":{"password":null}}',
    ]);
    expect((await diff(...target)).findings).toMatchObject([
      { field: 'data.password', type: 'removed' },
      { field: 'data.fixed' },
    ]);
  });

  it('still sees a hand on an object that uses lookup or the revision', async () => {
    const annotations = `  annotations: {revision: "{{ .Release.Revision }}", seen: "{{ lookup "v1" "Namespace" "" "default" | empty }}"}\n`;
    const chart = writeChart('stamped', {
      'settings.yaml': SETTINGS.replace(/^data:/m, `${annotations}data:`),
    });
    const fields = async () =>
      (await diff(chart, '--release', 'stamped')).findings.map(
        ({ type, field }) => field || type,
      );
    await helm('install', 'stamped', chart);
    await helm('upgrade', 'stamped', chart);
    expect(await fields()).toEqual([]);
    await helm('upgrade', 'stamped', chart, '--set', 'colour=pink');
    expect(await fields()).toEqual([
      'metadata.annotations.seen',
      'data.colour',
    ]);
    await helm('upgrade', 'stamped', chart, '--reset-values');
    await cluster.kubectl([
      'patch',
      'configmap/stamped',
      '--field-manager=kubectl-client-side-apply',
      '-p',
      '{"data":{"size":"huge"}}',
    ]);
    expect(await fields()).toEqual(['data.size']);
    await cluster.kubectl(['delete', 'configmap/stamped']);
    expect(await fields()).toEqual(['missing']);
  });

  it('blames no hand for a failed upgrade, and takes no old default for a leftover', async () => {
    const chart = writeChart('failing', {
      'pod.yaml': `apiVersion: apps/v1
kind: Deployment
metadata: {name: failing}
spec:
  replicas: {{ .Values.replicas }}
  selector: {matchLabels: {a: b}}
  template: {metadata: {labels: {a: b}}, spec: {containers: [{name: app, image: "{{ .Values.image }}"}]}}`,
    });
    const values = (image, replicas) => [
      '--values',
      write('failing.yaml', { image, replicas }),
    ];
    await helm(
      'install',
      'failing',
      chart,
      '--server-side=false',
      ...values('app:latest', 1),
    );
    await helm(
      'upgrade',
      'failing',
      chart,
      '--server-side=false',
      ...values('app:1', 1),
    );
    expect(
      (await diff(chart, '--release', 'failing', ...values('app:1', 1)))
        .findings,
    ).toEqual([]);

    await expect(
      helm('upgrade', 'failing', chart, ...values('app:1', -1)),
    ).rejects.toThrow('replicas');
    await helm('rollback', 'failing', '2');
    expect(
      (await diff(chart, '--release', 'failing', ...values('app:1', -1)))
        .findings,
    ).toMatchObject([
      {
        field: 'spec.replicas',
        detail: 'As Helm deployed it in release failing, revision 4',
      },
    ]);
  });

  it('needs a release, and says so', async () => {
    expect(
      (await diff(writeChart('unnamed', { 'settings.yaml': SETTINGS }))).errors,
    ).toEqual([expect.stringContaining('--release')]);
  });
});

describe('a Kustomization', () => {
  it('builds an overlay, and lists extraneous and unmanaged objects only when asked', async () => {
    write(
      'base/kustomization.yaml',
      'resources: [settings.yaml]\nconfigMapGenerator: [{name: generated, files: [app=app.conf]}]',
    );
    write(
      'base/settings.yaml',
      object('ConfigMap', 'settings', { data: { colour: 'red' } }),
    );
    write('base/app.conf', 'port 80\n');
    write(
      'production/patch.yaml',
      object('ConfigMap', 'settings', { data: { colour: 'blue' } }),
    );
    write(
      'production/kustomization.yaml',
      'namespace: shop\nresources: [../base]\npatches: [{path: patch.yaml}]',
    );
    write('earlier/account.yaml', object('ServiceAccount', 'dropped'));
    const earlier = dirname(
      write(
        'earlier/kustomization.yaml',
        'namespace: shop\nresources: [../production, account.yaml]',
      ),
    );
    await cluster.kubectl(['create', 'namespace', 'shop']);
    await cluster.kubectl(['apply', '-k', earlier]);
    await cluster.kubectl([
      '-n',
      'shop',
      'create',
      'secret',
      'generic',
      'by-hand',
      '--from-literal=a=b',
    ]);

    const names = ({ code, findings }) => [
      code,
      ...findings.map(({ type, resource }) => `${type} ${resource.name}`),
    ];
    expect(names(await diff('production/kustomization.yaml'))).toEqual([0]);
    expect(
      names(await diff('production', '-n', 'shop', '--unmanaged')),
    ).toEqual([0, 'unmanaged by-hand', 'unmanaged dropped']);
    expect(
      names(
        await diff(
          'production',
          '-n',
          'shop',
          '--unmanaged',
          '--extraneous',
          'earlier',
        ),
      ),
    ).toEqual([1, 'extraneous dropped', 'unmanaged by-hand']);
    await cluster.kubectl([
      '-n',
      'shop',
      'patch',
      'configmap/settings',
      '-p',
      '{"data":{"colour":"red"}}',
    ]);
    expect((await diff('production')).findings).toMatchObject([
      { desired: 'blue', live: 'red' },
    ]);
  });
});

it('compares the rest of an object whose values SOPS has encrypted', async () => {
  const secret = object('Secret', 'sealed', {
    stringData: { password: 'plain', user: 'admin' },
  });
  await cluster.kubectl(['apply', '-f', '-'], JSON.stringify(secret));
  const stringData = { password: 'ENC[AES256_GCM,data:x]', user: 'root' };
  expect(
    await diff(
      write('sealed.yaml', { ...secret, stringData, sops: { mac: 'ENC[x]' } }),
    ),
  ).toMatchObject({
    findings: [{ field: 'data.user' }],
    notCompared: [
      { field: 'data.password', reason: 'The value is encrypted with SOPS' },
    ],
  });
});
