import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { resolve } from 'node:path';
import { json } from 'node:stream/consumers';
import { EVERYTHING_BY_NAME } from './portal';

export const WRITES = { snapshotKey: 'a-key-that-only-the-tests-use' };

export const writeScope = write => ({ ...EVERYTHING_BY_NAME, write });

/** Binds the shipped roles everywhere, so that only the scopes stand in a write's way. */
export async function allowWrites({ cluster }) {
  const file = resolve(__dirname, '../../../../deploy/rbac-write.yaml');
  await cluster.kubectl(['apply', '-f', file]);
  for (const role of ['drift-write', 'drift-write-deployers'])
    await bind(cluster, role);
}

export function bind(cluster, role) {
  return cluster.accounts.bindRole(`drift-${role}`, role, [
    { kind: 'ServiceAccount', namespace: 'drift', name: 'drift' },
  ]);
}

/** kubectl in one namespace, from a line whose arguments hold no spaces. */
export function inNamespace({ cluster }, name) {
  const kubectl = (line, input?) =>
    cluster.kubectl(['-n', name, ...line.split(' ')], input);
  const read = async object =>
    JSON.parse(
      (await kubectl(`get ${object} -o json --ignore-not-found`)) || 'null',
    );
  return { kubectl, read };
}

export const entityRoute = name => `entities/component/default/${name}`;

/** Gives its `clientConfig`. It borrows the API server's certificate, which is valid for loopback. */
export async function startMutatingWebhook({ cluster }, patch) {
  const cert = readFileSync(cluster.caFile);
  const key = readFileSync(cluster.caFile.replace(/crt$/, 'key'));
  const server = createServer({ cert, key }, async (incoming, outgoing) => {
    const { apiVersion, kind, request } = await json(incoming);
    const response = {
      uid: request.uid,
      allowed: true,
      patchType: 'JSONPatch',
      patch: btoa(JSON.stringify(patch)),
    };
    outgoing.writeHead(200, {
      'Content-Type': 'application/json',
      Connection: 'close',
    });
    outgoing.end(JSON.stringify({ apiVersion, kind, response }));
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const url = `https://127.0.0.1:${server.address().port}`;
  return { url, caBundle: cert.toString('base64') };
}
