import fc from 'fast-check';
import {
  conditions,
  healthOf,
  minutesAgo,
  now,
  object,
} from './__testUtils__/objects';
import { assessHealth } from './assessHealth';
import { BUILTIN_RULES } from './builtin';
import { OPERATOR_RULES } from './operators';

const WIDGET = 'example.com/Widget';

describe('kinds without health', () => {
  it.each([
    ['ConfigMap', { data: {} }],
    ['ResourceQuota', { spec: {}, status: { used: { pods: '1' } } }],
    ['networking.k8s.io/NetworkPolicy', { spec: {} }],
    ['networking.istio.io/VirtualService', { spec: {} }],
    ['aws.upbound.io/ProviderConfig', { spec: {}, status: { users: 2 } }],
  ])('leaves out %s', (kind, fields) => {
    expect(healthOf(kind, fields, { hasStatus: true })).toBeUndefined();
  });

  it('still reports a failure of a configuration kind', () => {
    expect(
      healthOf('cilium.io/CiliumNetworkPolicy', {
        status: conditions('Valid=False'),
      }),
    ).toBe('Degraded: Valid is False');
  });
});

describe('a custom resource with no status', () => {
  const old = { spec: {}, metadata: { creationTimestamp: minutesAgo(11) } };

  it('is left out if its kind declares none', () => {
    expect(healthOf(WIDGET, old, { hasStatus: false })).toBeUndefined();
  });

  it('is awaited at first, and Unknown once no controller seems to run', () => {
    const young = {
      metadata: { creationTimestamp: minutesAgo(1) },
      status: { conditions: [] },
    };
    expect(healthOf(WIDGET, young, { hasStatus: true })).toMatch(
      /^Progressing/,
    );
    expect(healthOf(WIDGET, old, { hasStatus: true })).toMatch(
      /^Unknown: .*controller running/,
    );
  });

  it('is awaited without a schema only if it has a spec', () => {
    expect(healthOf(WIDGET, old)).toMatch(/^Progressing/);
    expect(healthOf(WIDGET, { data: {} })).toBeUndefined();
  });
});

describe('deletion', () => {
  const metadata = {
    deletionTimestamp: minutesAgo(1),
    finalizers: ['example.com/drain'],
  };

  it('names the finalizers it waits for', () => {
    expect(
      healthOf(WIDGET, { metadata, status: conditions('Ready=True') }),
    ).toBe('Progressing: Being deleted; waiting for example.com/drain');
  });

  it('does not hide a failure', () => {
    expect(
      healthOf(WIDGET, { metadata, status: { phase: 'DeleteFailed' } }),
    ).toMatch(/^Degraded/);
  });
});

describe('checks from modules', () => {
  const withChecks = (...functions) =>
    healthOf(
      'Service',
      {},
      {
        checks: functions.map(check => ({ group: '', kind: 'Service', check })),
      },
    );

  it('take the first answer, before the built-in rule', () => {
    const answer = (live, context) => ({
      status: 'Suspended',
      message: `${live.kind} ${context.now.getUTCFullYear()}`,
    });
    expect(withChecks(() => undefined, answer)).toBe('Suspended: Service 2030');
    expect(withChecks(() => undefined)).toMatch(/^Healthy/);
  });

  it('apply to their own group only', () => {
    const checks = [
      {
        group: 'serving.knative.dev',
        kind: 'Service',
        check: () => ({ status: 'Degraded', message: 'no' }),
      },
    ];
    expect(healthOf('Service', {}, { checks })).toMatch(/^Healthy/);
  });

  it.each([
    [
      'boom',
      () => {
        throw new Error('boom');
      },
    ],
    ['no valid status', () => null],
    ['no valid status', () => ({ status: 'Fine', message: 'ok' })],
    ['no message', () => ({ status: 'Healthy' })],
    ['a promise', () => Promise.reject(new Error('late'))],
  ])('give Unknown when faulty: %s', (cause, check) => {
    expect(withChecks(check)).toMatch(
      new RegExp(`^Unknown: The health check for Service failed: .*${cause}`),
    );
  });

  it('cannot change the object', () => {
    const live = object('Service');
    const check = seen => {
      seen.metadata.name = 'changed';
    };
    assessHealth(live, {
      now,
      checks: [{ group: '', kind: 'Service', check }],
    });
    expect(live.metadata.name).toBe('a');
  });
});

describe('malformed objects', () => {
  it('are Unknown without a kind', () => {
    expect(assessHealth({}, { now }).status).toBe('Unknown');
  });

  it('always get a status and a message', () => {
    const key = fc.constantFrom(
      ...`annotations conditions containerStatuses controllerName deletionTimestamp error finalizers
      generation health ingress loadBalancer message observedGeneration parentRef parents phase ready
      readyReplicas reason replicas state status toString type`.split(/\s+/),
    );
    const leaf = fc.constantFrom(
      null,
      true,
      false,
      -1,
      3,
      BigInt(2) ** BigInt(60),
      '',
      ' ',
      'True',
      'False',
      'Ready',
      'Running',
      'Failed',
      'constructor',
    );
    const nest = inner =>
      fc.oneof(
        leaf,
        fc.array(inner, { maxLength: 3 }),
        fc.dictionary(key, inner, { maxKeys: 8 }),
      );
    const value = nest(nest(nest(leaf)));
    const kind = fc.constantFrom(
      WIDGET,
      ...Object.keys({ ...BUILTIN_RULES, ...OPERATOR_RULES }),
    );
    const fields = fc.record({ metadata: value, spec: value, status: value });
    fc.assert(
      fc.property(kind, fields, (groupKind, malformed) => {
        const live = { ...object(groupKind), ...malformed };
        expect(assessHealth(live, { now, hasStatus: true })).toEqual({
          status: expect.any(String),
          message: expect.stringMatching(/\S/),
        });
      }),
      { numRuns: 3000, seed: 1 },
    );
  });
});
