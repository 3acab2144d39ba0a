import { startControlPlane } from 'drift-testbed';
import { object, setUpCommand } from './__testUtils__/command';

const { drift, write } = setUpCommand();

let cluster;
let reader;
beforeAll(async () => {
  cluster = await startControlPlane();
  reader = await cluster.accounts.createReader('reader');
});
afterAll(() => cluster?.stop());

const input = JSON.stringify(object('ConfigMap', 'absent'));
const config = (user, rest = {}) => ({
  clusters: [
    {
      name: 'c',
      cluster: {
        server: cluster.url,
        'certificate-authority-data': cluster.caData(),
      },
    },
  ],
  users: [{ name: 'u', user }],
  contexts: ['one', 'two'].map(name => ({
    name,
    context: { cluster: 'c', user: 'u', namespace: name },
  })),
  'current-context': 'one',
  ...rest,
});
async function namespaceOrError(args, KUBECONFIG) {
  const { findings, errors } = JSON.parse(
    (
      await drift(['diff', '-', '-o', 'json', ...args], {
        input,
        env: { KUBECONFIG },
      })
    ).stdout,
  );
  return errors[0] ?? findings[0].resource.namespace;
}

it.each([
  [[], 'one'],
  [['--context', 'two'], 'two'],
  [['--context', 'two', '-n', 'three'], 'three'],
  [
    ['--context', 'four'],
    'The kubeconfig has no context "four". Pass --context with one of: one, two',
  ],
])('with %j gives %s', async (args, expected) => {
  expect(
    await namespaceOrError(
      args,
      write('kube/a', config({ token: reader.token })),
    ),
  ).toBe(expected);
});

it('merges a list: the first file wins, and paths are relative to their own file', async () => {
  write('first/token', `${reader.token}\n`);
  const first = write('first/config', {
    users: [{ name: 'u', user: { tokenFile: 'token' } }],
    'current-context': 'two',
  });
  const second = write('second/config', config({ token: 'wrong' }));
  expect(await namespaceOrError([], `absent:${first}::${second}`)).toBe('two');
  expect(await namespaceOrError([], `${second}:${first}`)).toBe(
    'Cluster one rejected the credentials (401)',
  );
});

it('has no fallback when there is none', async () => {
  expect(await namespaceOrError([], '')).toMatch(
    /^No kubeconfig at .*\.kube\/config/,
  );
  expect(await namespaceOrError([], write('kube/empty', ''))).toBe(
    'The kubeconfig has no current context',
  );
  expect(
    await namespaceOrError(['--kubeconfig', 'absent'], reader.kubeconfig),
  ).toBe('absent does not exist');
});

const withPlugin = script => {
  write('plugin/sign-in', `#!/bin/sh\n${script}\n`, 0o700);
  const answer = JSON.stringify({ status: { token: reader.token } });
  const exec = {
    apiVersion: 'client.authentication.k8s.io/v1',
    command: './sign-in',
    env: [{ name: 'ANSWER', value: answer }],
  };
  return write('plugin/config', config({ exec }));
};

it('runs a credential plugin once, and shows its prompts', async () => {
  const KUBECONFIG = withPlugin(
    'echo "$KUBERNETES_EXEC_INFO" >&2; echo "$ANSWER"',
  );
  const { code, stderr } = await drift(['diff', '-'], {
    input,
    env: { KUBECONFIG },
  });
  expect(code).toBe(1);
  expect(JSON.parse(stderr)).toMatchObject({
    kind: 'ExecCredential',
    spec: { interactive: false },
  });
});

it.each([
  ['exit 3', /sign-in failed \(3\)$/],
  ['echo bare-token', /sign-in printed no ExecCredential$/],
])('explains a plugin that does %j', async (script, message) => {
  expect(await namespaceOrError([], withPlugin(script))).toMatch(message);
});
