import { run } from 'drift-testbed';
import { join } from 'node:path';
import { startPortal } from '../../__testUtils__/portal';
import { manifests, startWorld } from '../../__testUtils__/world';
import {
  WRITES,
  allowWrites,
  entityRoute,
  inNamespace,
  writeScope,
} from '../../__testUtils__/writing';

jest.setTimeout(120_000);

let world;
let portal;

beforeAll(async () => {
  world = await startWorld();
  await allowWrites(world);
  portal = await startPortal({
    ...world.config(),
    drift: { writes: WRITES, scopes: [writeScope({ namespaces: ['*'] })] },
  });
});

afterAll(async () => {
  await portal?.stop();
  await world?.stop();
});

const scaled = name =>
  manifests(name).split('---')[0].replace('replicas: 2', 'replicas: 5');

describe.each([true, false])('helm upgrade --server-side=%s', serverSide => {
  it.concurrent.each([
    [
      'edits',
      ['changed', 'changed', 'changed'],
      name => [
        [`set image deployment/${name} app=app:hotfix`],
        [`scale deployment/${name} --replicas=5`],
        [`patch configmap ${name} -p {"data":{"size":"huge"}}`],
      ],
    ],
    [
      'deletions',
      ['missing', 'missing'],
      name => [[`delete deployment/${name} configmap/${name}`]],
    ],
    [
      'apply',
      ['changed'],
      name => [['apply --server-side --force-conflicts -f -', scaled(name)]],
    ],
    [
      'replacement',
      ['changed'],
      name => [[`delete deployment/${name}`], ['create -f -', scaled(name)]],
    ],
  ])('has no conflict after reverted %s', async (kind, types, hotfix) => {
    const name = `${kind}-${serverSide}`;
    const { kubectl, read } = inNamespace(world, name);
    const release = async text => {
      await world.repository.commit({
        [`${name}/k8s/Chart.yaml`]: `{apiVersion: v2, name: ${name}, version: 1.0.0}`,
        [`${name}/k8s/templates/app.yaml`]: text,
      });
      const chart = join(world.repository.folder, name, 'k8s');
      await run(
        'helm',
        [
          ...['upgrade', '--install', name, chart, `--namespace=${name}`],
          ...['--create-namespace', `--server-side=${serverSide}`],
        ],
        { env: { KUBECONFIG: world.cluster.kubeconfig, HOME: world.folder } },
      );
    };
    await release(manifests(name));
    await portal.register(world.entity(name));
    await portal.until(name, { sync: 'Synced' });
    for (const [line, input] of hotfix(name)) await kubectl(line, input);
    await portal.until(name, { findings: types.map(type => ({ type })) });
    const { body } = await portal.call(
      'developer',
      'POST',
      `${entityRoute(name)}/revert`,
      { target: 'default' },
    );
    expect(body.skipped).toEqual([]);
    await portal.until(name, { sync: 'Synced' });

    await release(
      manifests(name, 'app:2.0')
        .replace('replicas: 2', 'replicas: 3')
        .replace(', size: small', ''),
    );
    expect((await read(`configmap/${name}`)).data).toEqual({ colour: 'red' });
    await portal.unregister(name);
  });
});
