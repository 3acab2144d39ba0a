import { freePorts, run } from 'drift-testbed';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { START_TIMEOUT_MS, launch } from './demo';
import { STATE_FOLDERS, expect, test } from './fixtures';

const WEB = 'entities/component/default/web';

test('refuses to sign in a page that another host served', async ({ demo }) => {
  const request = get(`${demo.url}/api/auth/demo/refresh`, {
    headers: { Host: 'example.com', 'x-demo-user': 'developer' },
  });
  const [response] = await once(request, 'response');
  expect(response.resume().statusCode).toBe(403);
});

test('refuses a second start beside the running one', async ({ demo }) => {
  const { child, output } = launch(demo.state, '--fresh');
  expect((await once(child, 'close'))[0]).toBe(1);
  expect(output()).toContain('already running');
});

test('has discarded the earlier state, as --fresh asks', ({ demo }) => {
  for (const folder of STATE_FOLDERS)
    expect(readdirSync(join(demo.state, folder))).not.toContain('earlier-run');
});

const processes = async () =>
  (await run('ps', ['-Aww', '-o', 'pid=,ppid=,args=']))
    .trim()
    .split('\n')
    .map(line => {
      const [pid, parent, ...args] = line.trim().split(/\s+/);
      return { pid, parent, command: args.join(' ') };
    });

test('stops all of itself, and keeps its state', async ({ demo }) => {
  test.setTimeout(START_TIMEOUT_MS);
  const exceptionsOf = async service =>
    (
      await demo.api('developer', `entities/component/default/${service}`)
    ).body.exceptions
      .map(({ id }) => id)
      .sort();
  const seeded = await exceptionsOf('gateway');
  expect(seeded).not.toEqual([]);
  const { sync } = (await demo.api('developer', WEB)).body;
  const children = (await processes()).filter(
    ({ parent }) => parent === String(demo.pid),
  );
  expect(JSON.stringify(children)).toContain('argocd-application-controller');
  expect(await demo.stop('SIGINT')).toBe(0);
  expect(
    (await processes()).filter(
      ({ pid, command }) =>
        command.includes(demo.state) ||
        children.some(child => child.pid === pid),
    ),
  ).toEqual([]);

  const [port] = await freePorts(0);
  await demo.start('--port', String(port));
  expect(demo.url).toBe(`http://127.0.0.1:${port}`);
  expect((await demo.api('developer', WEB)).body.sync).toBe(sync);
  expect(await exceptionsOf('gateway')).toEqual(seeded);

  // Argo CD is at work again.
  const kubectl = (...args) =>
    run('kubectl', [
      ...['--kubeconfig', demo.kubeconfig, '--namespace=reviews'],
      ...['--cache-dir', join(demo.state, 'cluster/cache'), ...args],
    ]);
  await kubectl('scale', 'deployment/reviews', '--replicas=9');
  await expect
    .poll(() =>
      kubectl('get', 'deployment/reviews', '-o=jsonpath={.spec.replicas}'),
    )
    .not.toBe('9');
});
