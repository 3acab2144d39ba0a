import { KubeConfig } from '@kubernetes/client-node';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { ClusterClient } from './client';

const PATCH = { method: 'PATCH', contentType: 'application/json', body: {} };

let server;
let client;
let connections;
let requests;
let dropsNext;

beforeEach(async () => {
  [connections, requests, dropsNext] = [0, 0, false];
  server = createServer((request, response) => {
    requests++;
    if (dropsNext) request.socket.resetAndDestroy();
    else response.end('{"ok":true}');
    dropsNext = false;
  }).on('connection', () => connections++);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const kubeConfig = new KubeConfig();
  kubeConfig.loadFromClusterAndUser(
    {
      name: 'local',
      server: `http://127.0.0.1:${server.address().port}`,
      skipTLSVerify: true,
    },
    { name: 'reader' },
  );
  client = new ClusterClient('local', () => kubeConfig);
});

afterEach(() => server.close().closeAllConnections());

it('keeps one connection for reads that follow each other', async () => {
  for (const path of ['/a', '/b', '/c']) await client.get(path);
  expect({ connections, requests }).toEqual({ connections: 1, requests: 3 });
});

it('reads again when the kept connection has been closed', async () => {
  await client.get('/a');
  dropsNext = true;
  expect(await client.get('/b')).toEqual({ ok: true });
});

it('never sends a write twice', async () => {
  await client.get('/a');
  dropsNext = true;
  await expect(client.write('/b', PATCH)).rejects.toThrow('Cannot reach');
  expect(requests).toBe(2);
});
