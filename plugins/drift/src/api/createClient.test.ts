import { createClient } from './createClient';
import { toFailure } from './failure';

const BASE = 'http://portal.test/api/drift';

function setUp(response = Response.json({ id: 'answer' })) {
  const fetch = jest.fn().mockResolvedValue(response);
  const discoveryApi = {
    getBaseUrl: async id => `http://portal.test/api/${id}`,
  };
  return {
    fetch,
    client: createClient({ discoveryApi, fetchApi: { fetch } }),
  };
}

it('reads an entity’s status', async () => {
  const { client, fetch } = setUp();
  await expect(
    client.getEntityStatus({ entityRef: 'component:default/a?b' }),
  ).resolves.toEqual({ id: 'answer' });
  expect(fetch.mock.calls[0][0]).toBe(
    `${BASE}/entities/component/default/a%3Fb`,
  );
});

it('pages the journal', async () => {
  const { client, fetch } = setUp();
  await client.listJournal({
    entityRef: 'component:default/web',
    cursor: 'a+b',
    limit: 5,
  });
  expect(fetch.mock.calls[0][0]).toBe(
    `${BASE}/journal?entityRef=component%3Adefault%2Fweb&cursor=a%2Bb&limit=5`,
  );
});

it('posts a request', async () => {
  const { client, fetch } = setUp();
  const request = {
    entityRef: 'component:default/web',
    findingIds: ['a'],
    reason: 'Sale',
    expiresAt: '2030-01-01T00:00:00Z',
  };
  await client.requestException(request);
  expect(fetch).toHaveBeenCalledWith(`${BASE}/exceptions`, {
    method: 'POST',
    headers: { 'Content-Type': 'application/json' },
    body: JSON.stringify(request),
  });
});

it.each([
  [
    'revertFinding',
    { id: 'a/b', dryRun: true },
    'findings/a%2Fb/revert',
    '{"dryRun":true}',
  ],
  [
    'revertTarget',
    { entityRef: 'component:default/web', target: 't' },
    'entities/component/default/web/revert',
    '{"target":"t"}',
  ],
  [
    'syncTarget',
    { entityRef: 'component:default/web', target: 't' },
    'entities/component/default/web/sync',
    '{"target":"t"}',
  ],
  ['adoptFinding', { id: 'a' }, 'findings/a/adopt', '{}'],
  ['undoWrite', { id: '7' }, 'writes/7/undo', '{}'],
  ['stopWrites', { reason: 'Why' }, 'writes/stop', '{"reason":"Why"}'],
])('posts %s', async (method, input, path, body) => {
  const { client, fetch } = setUp();
  await client[method](input);
  const [url, init] = fetch.mock.calls[0];
  expect([url, init.method, init.body]).toEqual([
    `${BASE}/${path}`,
    'POST',
    body,
  ]);
});

it('posts a decision', async () => {
  const { client, fetch } = setUp();
  await client.rejectException({ id: '7', comment: 'No' });
  expect(fetch).toHaveBeenCalledWith(
    `${BASE}/exceptions/7/reject`,
    expect.objectContaining({ body: '{"comment":"No"}' }),
  );
});

it.each([
  [403, 'forbidden'],
  [404, 'not-found'],
  [409, 'conflict'],
  [503, 'other'],
])('reports the backend’s message for %d', async (statusCode, type) => {
  const body = {
    error: { name: 'Error', message: 'The cause' },
    response: { statusCode },
  };
  const { client } = setUp(Response.json(body, { status: statusCode }));
  expect(await client.approveException({ id: '7' }).catch(toFailure)).toEqual({
    type,
    message: 'The cause',
  });
});

it('repeats the name of a list, and leaves out empty filters', async () => {
  const { client, fetch } = setUp();
  await client.getFleet({
    mine: false,
    team: [],
    sync: ['Synced', 'Unknown'],
    search: 'a&b',
    limit: 5,
  });
  expect(fetch.mock.calls[0][0]).toBe(
    `${BASE}/fleet?sync=Synced&sync=Unknown&search=a%26b&limit=5`,
  );
});

it('asks for a refresh, which takes no body', async () => {
  const { client, fetch } = setUp(Response.json({}, { status: 202 }));
  await client.refreshEntity({ entityRef: 'component:default/web' });
  expect(fetch).toHaveBeenCalledWith(
    `${BASE}/entities/component/default/web/refresh`,
    { method: 'POST' },
  );
});
