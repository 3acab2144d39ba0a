import { waitFor } from 'drift-testbed';
import { declare, setUpCluster } from '../__testUtils__/TestCluster';
import { Discovery } from '../cluster/discovery';
import { Watches } from '../cluster/watches';
import { LiveCheck } from './liveCheck';
import { planCheck } from './plan';

const cluster = setUpCluster();

const [DECLARED, ROTATED] = ['declared-value-1', 'rotated-value-2'];
const base64 = text => Buffer.from(text).toString('base64');
const object = (kind, body, apiVersion = 'v1') => ({
  apiVersion,
  kind,
  metadata: { name: 'storefront' },
  ...body,
});
const secret = object('Secret', {
  stringData: { word: DECLARED, size: '1', user: 'storefront' },
});
const configMap = object('ConfigMap', { data: { colour: 'red' } });
const valuesOf = ({ findings }) =>
  Object.fromEntries(findings.map(({ field, live }) => [field, live]));

let namespace;
beforeEach(async () => {
  namespace = await cluster.createNamespace();
  await cluster.deploy(namespace, 'server', [secret, configMap]);
});

const set = (target, data) =>
  cluster.patch(
    namespace,
    target,
    Object.entries(data).map(([key, value]) => ({
      op: 'add',
      path: `/data/${key}`,
      value,
    })),
  );

it("hides copies of a Secret's declared and live values, and no common ones", async () => {
  await set(secret, { word: base64(ROTATED) });
  await set(configMap, {
    plain: DECLARED,
    inside: `a=${ROTATED}\npool=12`,
    encoded: base64(ROTATED),
    joined: base64(`app:${DECLARED}`),
    size: '1',
    host: 'storefront.example.com',
  });
  expect(valuesOf(await cluster.check(namespace, [secret, configMap]))).toEqual(
    {
      'data.word': '(hidden)',
      'data.plain': '(hidden)',
      'data.inside': 'a=(hidden)\npool=12',
      'data.encoded': '(hidden)',
      'data.joined': '(hidden)',
      'data.size': '1',
      'data.host': 'storefront.example.com',
    },
  );
});

it('hides copies in paths, and keeps their findings apart', async () => {
  await set(secret, { word: base64(ROTATED) });
  await set(configMap, { [DECLARED]: 'a', [ROTATED]: 'b' });
  const report = await cluster.check(namespace, [configMap, secret]);
  expect(report.findings).toMatchObject([
    { path: ['data', '(hidden)'], live: 'a', masked: true },
    { path: ['data', '(hidden) 2'], live: 'b', masked: true },
    { field: 'data.word' },
  ]);
});

it('hides a copy and a password in a health message', async () => {
  const containers = [{ name: 'app', image: 'app:1' }];
  await cluster.deploy(namespace, 'server', {
    ...object('ServiceAccount', {}),
    metadata: { name: 'default' },
  });
  const pod = object('Pod', { spec: { containers } });
  await cluster.deploy(namespace, 'server', pod);
  await cluster.controlPlane.request(
    'PATCH',
    `/api/v1/namespaces/${namespace}/pods/storefront/status`,
    { status: { phase: 'Failed', message: `${DECLARED} or --token=abc` } },
  );
  const { health } = await cluster.check(namespace, [secret, pod]);
  expect(health.message).toContain('(hidden) or --token=(hidden)');
});

it('follows a Secret that changes while its copy does not', async () => {
  const check = new LiveCheck(new Watches(cluster.client), {}, () => {});
  const source = { objects: declare([secret, configMap]) };
  const until = values =>
    waitFor(async () =>
      expect(valuesOf(check.report(new Date()))).toEqual(values),
    );
  try {
    await check.follow(
      await planCheck(source, new Discovery(cluster.client), namespace),
    );
    await set(configMap, { early: DECLARED, copy: ROTATED });
    await until({ 'data.early': '(hidden)', 'data.copy': ROTATED });
    expect(JSON.stringify(check.takeTransientFindings())).not.toContain(
      DECLARED,
    );

    const hidden = { 'data.early': '(hidden)', 'data.copy': '(hidden)' };
    await set(secret, { word: base64(ROTATED) });
    await until({ ...hidden, 'data.word': '(hidden)' });
    await set(secret, { word: base64(DECLARED) });
    await until(hidden);
  } finally {
    check.close();
  }
});
