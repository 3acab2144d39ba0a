import { mockServices } from '@backstage/backend-test-utils';
import { CannotWrite } from 'backstage-plugin-drift-engine';
import { openDatabase } from '../database/__testUtils__/databases';
import { readPushedPauses, writePushedPause } from '../database/pushedPauses';
import { PauseKeeper } from './PauseKeeper';

const STEP_MS = 30_000;
let database;

beforeAll(async () => {
  database = await openDatabase();
  jest.useFakeTimers({
    doNotFake: ['nextTick', 'setImmediate', 'setTimeout', 'clearTimeout'],
  });
});

afterAll(async () => {
  jest.useRealTimers();
  await database.knex.destroy();
});

it('waits longer after each refused write, up to 15 minutes, and also after a restart', async () => {
  const type = {
    apiVersion: 'kustomize.toolkit.fluxcd.io/v1',
    kind: 'Kustomization',
  };
  await writePushedPause(database.knex, {
    address: {
      ...type,
      cluster: 'main',
      namespace: 'flux-system',
      name: 'web',
    },
    entityRef: 'component:default/web',
    target: 'web',
    exceptionId: 'ended',
    namespaces: ['web'],
    original: { uid: 'uid', value: null },
  });
  const attempts = [];
  const cluster = {
    discovery: {
      findType: async () => ({
        ...type,
        plural: 'kustomizations',
        namespaced: true,
      }),
    },
    client: {
      get: async () => ({ metadata: { uid: 'uid' }, spec: { suspend: true } }),
    },
  };
  const core = {
    database,
    clusters: { get: () => cluster },
    logger: mockServices.logger.mock(),
    settings: { scopes: [] },
    writer: {
      async write() {
        if (attempts.push(Date.now()) < 8) throw new CannotWrite('Refused');
      },
    },
  };

  for (let step = 0; step < 120; step++) {
    await new PauseKeeper(core).reconcile();
    jest.setSystemTime(Date.now() + STEP_MS);
  }

  const minutes = attempts
    .slice(1)
    .map((at, index) => (at - attempts[index]) / 60_000);
  expect(minutes).toEqual([0.5, 1, 2, 4, 8, 15, 15]);
  expect((await readPushedPauses(database.knex)).size).toBe(0);
});
