import eventsPlugin from '@backstage/plugin-events-backend';
import { waitFor } from 'drift-testbed';
import { startPortal } from '../__testUtils__/portal';
import { manifests, startWorld } from '../__testUtils__/world';

jest.setTimeout(120_000);

const NAMES = ['pushed', 'pressed'];
let world;
let portal;

const commit = name =>
  world.repository.commit({
    [`${name}/k8s/app.yaml`]: manifests(name, 'app:2.0'),
  });
const isBehind = { findings: [{ desired: 'app:2.0', cause: 'git-change' }] };

const post = (path, caller, body?) =>
  fetch(`${portal.url}/${path}`, {
    method: 'POST',
    headers: {
      'Content-Type': 'application/json',
      ...(caller && { Authorization: `Bearer ${portal.tokens[caller]}` }),
    },
    body: JSON.stringify(body),
  });
const refresh = (name, caller = 'developer') =>
  post(`drift/entities/component/default/${name}/refresh`, caller);

beforeAll(async () => {
  world = await startWorld();
  const entities = [];
  for (const name of NAMES) entities.push(await world.deploy(name));
  portal = await startPortal(
    {
      ...world.config(),
      // A subscriber's long poll would hold up the portal's shutdown.
      events: { http: { topics: ['gitea'] }, notifyTimeoutMs: 1000 },
      drift: { scanInterval: { hours: 1 } },
    },
    { entities, features: [eventsPlugin] },
  );
  // No poll comes during the test, and the first may have beaten the catalog.
  await waitFor(
    async () => {
      await post('drift/.backstage/scheduler/v1/tasks/scan/trigger', 'service');
      for (const name of NAMES)
        if ((await portal.status(name)).sync !== 'Synced')
          throw new Error(`${name} has not been checked`);
    },
    { intervalMs: 1000 },
  );
});

afterAll(async () => {
  await portal?.stop();
  await world?.stop();
});

it('rechecks at once when a webhook tells of a push', async () => {
  const after = await commit('pushed');
  await new Promise(resolve => setTimeout(resolve, 1000));
  expect((await portal.status('pushed')).sync).toBe('Synced');
  const response = await post('events/http/gitea', undefined, {
    ref: 'refs/heads/main',
    after,
    repository: { html_url: world.repositoryUrl },
  });
  expect(response.status).toBe(202);
  await portal.until('pushed', isBehind);
});

it('rechecks on request, but not again at once', async () => {
  await commit('pressed');
  expect((await refresh('pressed')).status).toBe(202);
  const again = await refresh('PRESSED', 'team-lead');
  expect(again.status).toBe(429);
  expect(again.headers.get('Retry-After')).toMatch(/^([1-9]|10)$/);
  expect((await again.json()).error.message).toContain('Try again in');
  await portal.until('pressed', isBehind);
});

it('refreshes only what the caller may read', async () => {
  expect((await refresh('absent')).status).toBe(404);
  portal.setPolicy(({ name }) => ({
    result: name === 'drift.status.read' ? 'DENY' : 'ALLOW',
  }));
  expect((await refresh('pushed')).status).toBe(403);
  portal.setPolicy();
  expect((await refresh('pushed')).status).toBe(202);
});
