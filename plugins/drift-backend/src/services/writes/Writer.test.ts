import { mockServices } from '@backstage/backend-test-utils';
import { KubeConfig } from '@kubernetes/client-node';
import { ClusterClient } from 'backstage-plugin-drift-engine';
import { startControlPlane } from 'drift-testbed';
import { HOUR_MS, inMs } from '../../__testUtils__/requests';
import { inNamespace } from '../../__testUtils__/writing';
import { openDatabase } from '../../database/__testUtils__/databases';
import { readJournal } from '../../database/journal';
import { Snapshots } from './Snapshots';
import { Writer } from './Writer';

jest.setTimeout(120_000);

let cluster;
let database;

beforeAll(async () => {
  cluster = await startControlPlane();
  database = await openDatabase();
});

afterAll(async () => {
  await database?.knex.destroy();
  await cluster?.stop();
});

function writerWith(afterSending = () => {}, beforeSending = () => {}) {
  const config = new KubeConfig();
  config.loadFromFile(cluster.kubeconfig);
  const client = new ClusterClient('main', () => config);
  const send = client.write.bind(client);
  client.write = async (...request) => {
    await beforeSending();
    const answer = await send(...request);
    afterSending();
    return answer;
  };
  return new Writer({
    database,
    clusters: { get: () => ({ client }) },
    logger: mockServices.logger.mock(),
    snapshots: new Snapshots('key'),
  });
}

const cut = () => {
  throw new Error('The connection is lost');
};

async function revertWith(writer, name) {
  const { kubectl, read } = inNamespace({ cluster }, 'default');
  await kubectl(`create configmap ${name} --from-literal=colour=blue`);
  const entityRef = `component:default/${name}`;
  const order = { entityRef, target: 'default', cluster: 'main' };
  const heir = { manager: 'gitops', operation: 'Apply' };
  const kind = { apiVersion: 'v1', kind: 'ConfigMap' };
  return writer.write(
    { ...order, type: 'write.reverted', actor: 'user:default/developer' },
    {
      action: 'update',
      resource: { ...kind, namespace: 'default', name },
      type: { ...kind, plural: 'configmaps', namespaced: true },
      live: await read(`configmap/${name}`),
      patch: { data: { colour: 'red' } },
      heirs: [{ ...heir, fields: [['f:data', 'f:colour']] }],
    },
  );
}

async function journalOf(name) {
  const filter = { entityRefs: [`component:default/${name}`] };
  return (await readJournal(database.knex, filter, { limit: 5 })).items;
}

it.each([
  ['after', 'write.reverted', 'red', [cut]],
  ['before', 'write.failed', 'blue', [undefined, cut]],
])(
  'journals once a write that was cut off %s it reached the cluster',
  async (name, type, colour, hooks) => {
    await expect(revertWith(writerWith(...hooks), name)).rejects.toThrow(
      'The connection is lost',
    );

    await Promise.all([1, 2].map(() => writerWith().recover(inMs(HOUR_MS))));

    expect(await journalOf(name)).toMatchObject([
      { type, actor: 'user:default/developer' },
    ]);
    const { read } = inNamespace({ cluster }, 'default');
    const live = await read(`configmap/${name} --show-managed-fields`);
    expect(live.data.colour).toBe(colour);
    expect(JSON.stringify(live)).not.toContain('backstage-drift');
  },
);

describe('a replica that wakes', () => {
  afterEach(() => jest.restoreAllMocks());

  async function colourAfterRefusal(writer, name) {
    await expect(revertWith(writer, name)).rejects.toMatchObject({
      why: 'changed',
    });
    expect(await journalOf(name)).toMatchObject([{ type: 'write.failed' }]);
    const { read } = inNamespace({ cluster }, 'default');
    return (await read(`configmap/${name}`)).data.colour;
  }

  it('does not send the write that it had stored', async () => {
    const now = Date.now;
    jest.spyOn(Date, 'now').mockImplementation(() => now() + 20_000);
    expect(await colourAfterRefusal(writerWith(), 'stalled')).toBe('blue');
  });

  it('does not overwrite what changed while its write was on the way', async () => {
    const edit = () =>
      inNamespace({ cluster }, 'default').kubectl(
        'patch configmap overtaken -p {"data":{"colour":"green"}}',
      );
    const writer = writerWith(undefined, edit);
    expect(await colourAfterRefusal(writer, 'overtaken')).toBe('green');
  });
});

it('journals that it is not known whether an unanswered sync was made', async () => {
  const order = {
    entityRef: 'component:default/unanswered',
    type: 'write.synced',
    resource: { kind: 'Application', name: 'web' },
  };
  await expect(writerWith().record(order, {}, cut)).rejects.toThrow('lost');
  await writerWith().recover(inMs(HOUR_MS));
  expect(await journalOf('unanswered')).toMatchObject([
    { type: 'write.synced', comment: expect.stringContaining('is not known') },
  ]);
});

it('says in the journal if the fields could not be handed back', async () => {
  let requests = 0;
  await revertWith(
    writerWith(undefined, () => requests++ && cut()),
    'kept',
  );
  expect(await journalOf('kept')).toMatchObject([
    {
      type: 'write.reverted',
      comment: expect.stringContaining('could not be handed back'),
    },
  ]);
});

it('opens a snapshot only with its key, and under its own id', () => {
  const snapshot = { before: { size: 2n ** 62n } };
  const sealed = new Snapshots('key').seal('a', snapshot);
  expect(
    new Snapshots('key').open('a', sealed)?.before.size === 2n ** 62n,
  ).toBe(true);
  expect(new Snapshots('key').open('b', sealed)).toBeUndefined();
  expect(new Snapshots('other').open('a', sealed)).toBeUndefined();
});
