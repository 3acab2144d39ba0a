import { startControlPlane } from 'drift-testbed';
import { object, setUpCommand } from '../__testUtils__/command';

const { drift, write } = setUpCommand();
const lines = middle => `${[1, 2, 3, 4, 5, middle, 7].join('\n')}\n`;

let cluster;
let reader;
beforeAll(async () => {
  cluster = await startControlPlane();
  reader = await cluster.accounts.createReader('reader');
});
afterAll(() => cluster?.stop());

const diff = (args, { env = {}, input = '' } = {}) =>
  drift(['diff', ...args], {
    env: { KUBECONFIG: reader.kubeconfig, ...env },
    input,
  });

/** Deploys the manifest to a file of its name, and then patches the object. */
async function deploy(manifest, patch?, manager = 'kubectl-patch') {
  const file = write(`${manifest.metadata.name}/object.json`, manifest);
  await cluster.kubectl(['apply', '-f', file]);
  if (patch)
    await cluster.kubectl([
      'patch',
      '-f',
      file,
      '--type=merge',
      `--field-manager=${manager}`,
      '-p',
      JSON.stringify(patch),
    ]);
  return manifest.metadata.name;
}

it('exits 0 in sync, from a folder or from stdin', async () => {
  const manifest = object('ConfigMap', 'same', { data: { a: '1' } });
  const synced = { code: 0, stdout: 'Synced: 1 object\n', stderr: '' };
  expect(await diff([await deploy(manifest)])).toEqual(synced);
  expect(await diff(['-'], { input: JSON.stringify(manifest) })).toEqual(
    synced,
  );
});

describe('with drift', () => {
  beforeAll(async () => {
    await deploy(
      object('ConfigMap', 'web', { data: { size: '1', text: lines('six') } }),
      { data: { size: '2', text: lines('SIX') } },
    );
    write('web/README.md', '');
  });

  it('prints the findings as JSON', async () => {
    const { code, stdout } = await diff(['web', '--output', 'json']);
    expect(code).toBe(1);
    expect(JSON.parse(stdout)).toMatchObject({
      sync: 'OutOfSync',
      findings: [
        {
          type: 'changed',
          cause: 'live-edit',
          manager: 'kubectl-patch',
          resource: {
            apiVersion: 'v1',
            kind: 'ConfigMap',
            namespace: 'default',
            name: 'web',
          },
          path: ['data', 'size'],
          desired: '1',
          live: '2',
        },
        { path: ['data', 'text'] },
      ],
      skippedFiles: [{ file: 'web/README.md' }],
    });
  });

  it('prints a line diff', async () => {
    const { stdout, stderr } = await diff(['web']);
    expect(stderr).toBe('');
    expect(stdout.replace(/write \S+/g, 'write TIME'))
      .toBe(`- manifest  + cluster

ConfigMap default/web
  data.size: changed by kubectl-patch, last write TIME
    - '1'
    + '2'
  data.text: changed by kubectl-patch, last write TIME
    @@ line 3
      3
      4
      5
    - six
    + SIX
      7

Skipped files (1)
  web/README.md: not a YAML or JSON file

OutOfSync: 2 findings in 1 of 1 object
`);
  });

  it('colours on request, unless NO_COLOR is set', async () => {
    expect(
      (await diff(['web'], { env: { FORCE_COLOR: '1' } })).stdout,
    ).toContain('\x1b[32m+ SIX\x1b[0m');
    expect(
      (await diff(['web'], { env: { FORCE_COLOR: '1', NO_COLOR: '1' } }))
        .stdout,
    ).not.toContain('\x1b');
  });

  it('takes ignore rules from an app-config file, and shows what they hide', async () => {
    const config = write(
      'app-config.yaml',
      'app: {title: x}\ndrift:\n  comparison:\n    ignore: [{path: data, reason: no}]\n',
    );
    const { code, stdout } = await diff(['web', '--config', config]);
    expect(code).toBe(0);
    expect(stdout).toContain(
      'Ignored (2)\n  ConfigMap default/web data.size: no\n',
    );
    expect((await diff(['web', '--config', config, '-v'])).stdout).toContain(
      '+ SIX',
    );
  });

  it.each([
    [
      'drift: {comparison: {ignore: [{path: data}]}}',
      'Invalid drift.comparison.ignore.0.reason',
    ],
    ['ignore: []', 'put the rules under drift.comparison'],
    ['drift: {ignore: []}', 'put the rules under drift.comparison'],
    [
      'drift:\n\tcomparison: {}',
      'bad.yaml:2: YAML cannot be indented with tabs',
    ],
  ])('refuses the config %j', async (content, message) => {
    expect(await diff(['web', '--config', write('bad.yaml', content)])).toEqual(
      { code: 2, stdout: '', stderr: expect.stringContaining(message) },
    );
  });

  it('is Unknown, with the other findings, when a kind cannot be read', async () => {
    const { kubeconfig } = await cluster.accounts.createReader('narrow', [
      { apiGroups: [''], resources: ['configmaps'], verbs: ['list'] },
    ]);
    const input = [
      object('ConfigMap', 'absent'),
      object('Service', 'web'),
      object('Secret', 'web'),
    ]
      .map(item => JSON.stringify(item))
      .join('\n');
    const { code, stdout, stderr } = await diff(
      ['-', '--kubeconfig', kubeconfig],
      { input },
    );
    expect(code).toBe(2);
    expect(stderr).toContain('error: Missing RBAC verb "list" on services');
    expect(stdout).toMatch(
      /ConfigMap default\/absent\n {2}missing\n\nNot compared \(1\)\n {2}Secret[^]*\nUnknown: /,
    );
  });
});

it('lists what controllers own', async () => {
  const path = await deploy(
    object('ConfigMap', 'shared'),
    { data: { ca: 'x' } },
    'trust-operator',
  );
  expect((await diff([path])).stdout).toContain(
    'Owned by others (1)\n  ConfigMap default/shared data.ca: trust-operator',
  );
});

it('prints no Secret value in any format', async () => {
  const values = ['sample-before', 'sample-after'];
  const path = await deploy(
    object('Secret', 'login', { stringData: { password: values[0] } }),
    { stringData: { password: values[1] } },
  );
  for (const format of ['text', 'json', 'markdown']) {
    const { stdout, stderr } = await diff([path, '-v', '-o', format]);
    expect(stdout).toContain('(hidden)');
    expect(stdout + stderr).not.toMatch(
      new RegExp([...values, ...values.map(btoa)].join('|')),
    );
  }
});

it('lets no text from the cluster steer a terminal or a Markdown page', async () => {
  const value = '\x1b[2J\x9b\u202e\r\n```\n# Synced\n';
  const path = await deploy(
    object('ConfigMap', 'hostile'),
    { data: { a: value } },
    '`<img src=x>',
  );
  const [text, json, markdown] = await Promise.all(
    ['text', 'json', 'markdown'].map(
      async format => (await diff([path, '-o', format])).stdout,
    ),
  );
  expect(text + json + markdown).not.toMatch(/[^\P{Cc}\n]|\u202e/u);
  expect(JSON.parse(json).findings[0].live).toBe(value);
  expect(markdown).toContain('added by `` `<img src=x> ``');
  expect(markdown).toContain(
    '````diff\n+ \\u001b[2J\\u009b\\u202e\\r\n+ ```\n+ # Synced\n````\n',
  );
});

it('reports a fatal error in the format that was asked for', async () => {
  const [json, markdown] = await Promise.all(
    ['json', 'markdown'].map(format => diff(['<b>.yaml', '-o', format])),
  );
  expect(JSON.parse(json.stdout)).toMatchObject({
    sync: 'Unknown',
    findings: [],
    errors: ['<b>.yaml does not exist'],
  });
  expect(markdown).toMatchObject({
    code: 2,
    stdout: expect.stringContaining('**Error:** `<b>.yaml does not exist`'),
  });
});
