import { freePorts, run } from 'drift-testbed';
import { once } from 'node:events';
import { get } from 'node:http';
import { START_TIMEOUT_MS, launch } from './demo';
import { expect, test } from './fixtures';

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

test('stops all of itself, keeps its state, and discards it with --fresh', async ({
  demo,
}) => {
  test.setTimeout(2 * START_TIMEOUT_MS);
  const exceptionsOf = async service =>
    (
      await demo.api('developer', `entities/component/default/${service}`)
    ).body.exceptions
      .map(({ id }) => id)
      .sort();
  const seeded = await exceptionsOf('gateway');
  expect(seeded).not.toEqual([]);
  const { sync } = (await demo.api('developer', WEB)).body;
  expect(await demo.stop('SIGINT')).toBe(0);
  expect(await run('ps', ['-Aww', '-o', 'args'])).not.toContain(demo.state);

  const [port] = await freePorts(0);
  await demo.start('--port', String(port));
  expect(demo.url).toBe(`http://127.0.0.1:${port}`);
  expect((await demo.api('developer', WEB)).body.sync).toBe(sync);
  expect(await exceptionsOf('gateway')).toEqual(seeded);

  await demo.stop();
  await demo.start('--fresh');
  expect((await demo.api('developer', WEB)).body).toMatchObject({
    sync: 'Synced',
    exceptions: [],
  });
  expect(await exceptionsOf('gateway')).not.toContain(seeded[0]);
});
