import { waitFor } from 'drift-testbed';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import { Agent, request } from 'node:https';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { CHECKOUT } from '../options';
import { Bench } from './Bench';
import type { Fleet } from './Fleet';
import { percentile, report, timed } from './measuring';

const PERSON = 'developer-0';
const LARGEST_CONFIG_MAP = 2 ** 20;
// For the portal to deal with one write before the next.
const PAUSE_MS = 40;
const NAMESPACE = 'team-0';
/** Two like ConfigMaps of one service. The binding is told to pass over the second. */
const [GUARDED, TWIN] = ['service-0-1', 'service-0-2'];

async function writersOf({ cluster }: Fleet) {
  const rules = [
    { apiGroups: [''], resources: ['configmaps'], verbs: ['get', 'patch'] },
  ];
  const { token } = await cluster.accounts.createReader('writer', rules);
  await cluster.accounts.bindRole('person', 'writer', [
    { kind: 'User', name: PERSON },
  ]);
  const agent = new Agent({
    keepAlive: true,
    ca: readFileSync(cluster.caFile),
  });
  let turn = 0;
  const body = () => JSON.stringify({ data: { SETTING_0: `guard-${turn++}` } });
  /** Its function gives the answer's warning. */
  const patchWith = (headers: object) => async (name: string) => {
    const url = `${cluster.url}/api/v1/namespaces/${NAMESPACE}/configmaps/${name}`;
    const sent = request(url, {
      method: 'PATCH',
      agent,
      headers: { ...headers, 'Content-Type': 'application/merge-patch+json' },
    }).end(body());
    const response: IncomingMessage = (await once(sent, 'response'))[0];
    const answer = await text(response);
    if (response.statusCode !== 200) throw new Error(answer);
    return response.headers.warning;
  };
  return {
    account: patchWith({ Authorization: `Bearer ${token}` }),
    person: patchWith({
      Authorization: `Bearer ${cluster.adminToken}`,
      'Impersonate-User': PERSON,
    }),
    kubectl: (name: string) =>
      cluster.kubectl([
        ...[`--as=${PERSON}`, '-n', NAMESPACE],
        ...['patch', 'configmap', name, '-p', body()],
      ]),
  };
}

async function install({ cluster }: Fleet): Promise<void> {
  await cluster.kubectl(['apply', '-f', join(CHECKOUT, 'deploy/guard.yaml')]);
  const twin = {
    ...{ apiGroups: [''], apiVersions: ['v1'], operations: ['UPDATE'] },
    ...{ resources: ['configmaps'], resourceNames: [TWIN] },
  };
  await cluster.request(
    'PATCH',
    '/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicybindings/drift-guard-warn',
    { spec: { matchResources: { excludeResourceRules: [twin] } } },
  );
}

/** What remains is the API server's own cost of any policy that warns. */
const emptyPolicy = ({ cluster }: Fleet) =>
  cluster.request(
    'PATCH',
    '/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies/drift-guard',
    {
      spec: {
        matchConditions: null,
        variables: null,
        validations: [{ expression: 'false' }],
      },
    },
  );

async function reportSize({ cluster, size }: Fleet): Promise<void> {
  const path = '/api/v1/namespaces/drift/configmaps/drift-guard-warn';
  const { data } = JSON.parse(await cluster.request('GET', path));
  const parameters = Object.entries(data).flat().join('');
  const targets = new Set(parameters.match(/\/service-\d+\t/g)).size;
  report(
    `The guard's parameters for ${targets} targets`,
    `${Math.round(parameters.length / 1024)} KiB`,
    'a ConfigMap holds 1024 KiB',
    targets === size && parameters.length <= LARGEST_CONFIG_MAP,
  );
}

/** In turns, so that a change in the machine's load reaches both. */
async function reportLatency(
  what: string,
  count: number,
  write: (name: string) => Promise<unknown>,
): Promise<void> {
  const durations: number[][] = [[], []];
  for (let turn = 0; turn < count; turn++)
    for (const [side, name] of [GUARDED, TWIN].entries()) {
      durations[side].push(await timed(() => write(name)));
      await sleep(PAUSE_MS);
    }
  const [guarded, twin] = durations.map(all => percentile(all, 50));
  report(
    `Under the guard, ${what}, median`,
    `${guarded.toFixed(2)} ms`,
    `${(guarded / twin).toFixed(2)}× the ${twin.toFixed(2)} ms without it`,
    guarded <= 1.1 * twin,
  );
}

/** The policy stays, emptied. */
export async function measureGuard(
  fleet: Fleet,
  folder: string,
): Promise<void> {
  const bench = await Bench.start(fleet, folder, {
    guard: { rules: [{ namespaces: ['*'], mode: 'warn' }] },
  });
  await bench.scan();
  const { account, person, kubectl } = await writersOf(fleet);
  await install(fleet);
  await waitFor(async () => {
    if (!(await person(GUARDED)) || (await person(TWIN)))
      throw new Error('The guard does not warn');
  });
  await bench.settle();
  await reportSize(fleet);
  await reportLatency("a service account's write", 200, account);
  await reportLatency("a person's warned edit by kubectl", 50, kubectl);
  await reportLatency('that edit as a bare request', 200, person);
  await emptyPolicy(fleet);
  await waitFor(async () => {
    if ((await person(GUARDED))?.includes('Git'))
      throw new Error('The policy has not changed');
  });
  await reportLatency(
    'that request if the policy were only `false`',
    200,
    person,
  );
  await bench.stop();
}
