import { conditions, now, object } from '../health/__testUtils__/objects';
import { HealthJudge } from './HealthJudge';

const ready = kind =>
  object(kind, { status: conditions('Ready=True', 'Complete=True') });
const ask = (judge, live) =>
  judge.round({ source: {} }, now, healthOf =>
    healthOf({ placement: {} }, live),
  );

it("calls no custom resource Healthy while the admin's checks cannot be read", () => {
  const judge = new HealthJudge(undefined, {
    healthScripts: () => new Error('No folder'),
  });
  expect(ask(judge, ready('example.com/Queue'))).toEqual({
    status: 'Unknown',
    message: 'No folder',
  });
  expect(ask(judge, ready('batch/Job')).status).toBe('Healthy');
});

it('is Unknown until a script has answered', async () => {
  const live = ready('example.com/Queue');
  const script = {
    kinds: 'example.com/Queue',
    origin: 'here',
    lua: 'return { status = "Degraded" }',
  };
  const { promise: answered, resolve } = Promise.withResolvers();
  const judge = new HealthJudge(
    undefined,
    { healthScripts: () => [script] },
    resolve,
  );
  expect(ask(judge, live).status).toBe('Unknown');
  await answered;
  expect(ask(judge, live).status).toBe('Degraded');
}, 60_000);
