import { ConfigReader } from '@backstage/config';
import { toParameters } from './parameters';
import { namesPattern, pathsPattern } from './patterns';
import { modeAt, readGuardSettings } from './settings';
import { problemOf } from './state';

const read = guard => readGuardSettings(new ConfigReader({ drift: { guard } }));

describe('the rules', () => {
  it('guard nothing by default, and the first that fits decides', () => {
    expect(modeAt(read(undefined), 'main', 'shop')).toBeUndefined();
    const settings = read({
      rules: [
        { clusters: ['test-*'], namespaces: ['*'], mode: 'warn' },
        { namespaces: ['shop*'], mode: 'deny' },
      ],
    });
    expect([
      modeAt(settings, 'test-1', 'shop'),
      modeAt(settings, 'main', 'shop'),
      modeAt(settings, 'main', 'billing'),
    ]).toEqual(['warn', 'deny', undefined]);
  });

  it.each([
    [{ rules: [{ namespaces: ['a'], mode: 'block' }] }, /must be warn or deny/],
    [{ rules: [{ mode: 'deny' }] }, /rules\[0\]\.namespaces/],
    [
      { rules: [{ cluster: 'a', namespaces: ['a'], mode: 'deny' }] },
      /no key "cluster"/,
    ],
    [{ exempt: { user: ['ci'] } }, /exempt: it has no key "user"/],
  ])('refuse %j', (guard, message) => {
    expect(() => read(guard)).toThrow(message);
  });
});

describe('patterns', () => {
  // JavaScript writes RE2's `\x{2e}` as `\u{2e}`.
  const fits = (pattern, text) =>
    Boolean(pattern) &&
    new RegExp(pattern.replaceAll('\\x', '\\u'), 'u').test(text);

  it.each([
    ['spec.replicas', 'spec replicas', true],
    ['spec.replicas', 'spec replicasMax', false],
    ['spec.replicas', 'spec', false],
    ['webhooks[*].clientConfig', 'webhooks 2=a= clientConfig caBundle', true],
    ['env[name=A].value', 'env 3=A= value', true],
    ['env[name=A].value', 'env 3=AB= value', false],
    ['ports[port=80,protocol=TCP].name', 'ports 0=web=80 name', true],
    ['ports[port=80,protocol=TCP].name', 'ports 0=web=8080 name', false],
    ['mounts[mountPath="/a,b"]', 'mounts 0=data=/a,b readOnly', true],
    ['mounts[mountPath="/a,b"]', 'mounts 0=data=/a readOnly', false],
    ['groups[name="web alerts"]', 'groups 0=web_alerts= interval', true],
    ['refs[name=a,namespace=x].w', 'refs 0=a= w', true],
    ['refs[name=a,namespace=x].w', 'refs 1=b= w', false],
    ['refs[port=80,name=a]', 'refs =a=80', true],
    ['refs[port=80,name=a]', 'refs =b=80', false],
    ['hostAliases[ip=10.0.0.1]', 'hostAliases 0==', false],
    ['args[1]', 'args 1==', true],
    ['args[1]', 'args 11==', false],
    ['metadata.labels["a.b/c"]', 'metadata labels a.b/c', true],
    ['metadata.labels["a.b/c"]', 'metadata labels axb/c', false],
    ['spec.*.image', 'spec replicas', false],
    ['spec.*.image', 'spec template spec containers 0=app= image', true],
    ['metadata.labels.cost-*', 'metadata labels cost-centre', true],
    ['metadata.labels.cost-*', 'metadata labels team', false],
  ])('of %s on "%s" give %s', (field, path, expected) => {
    expect(fits(pathsPattern([field]), path)).toBe(expected);
  });

  it('take a name as text, apart from *', () => {
    const pattern = namesPattern(['arn:aws:iam::1:role/ci+*', 'a.b']);
    expect(
      ['arn:aws:iam::1:role/ci+x', 'a.b', 'axb', 'xa.b'].map(name =>
        fits(pattern, name),
      ),
    ).toEqual([true, true, false, false]);
    expect(fits(namesPattern([]), 'anyone')).toBe(false);
  });
});

describe('the parameters', () => {
  const vocabulary = {
    portalUrl: 'https://portal.example.com',
    exempt: { users: [], groups: [] },
    resources: new Map([['ConfigMap', 'configmaps']]),
  };
  const target = (name, count, namespace = name) => ({
    entityRef: `component:default/${name}`,
    name: 'default',
    cluster: 'main',
    owner: 'group:default/a-team-of-the-shop',
    fate: 'It stays.',
    objects: Array.from({ length: count }, (_, index) => ({
      resource: {
        apiVersion: 'v1',
        kind: 'ConfigMap',
        namespace,
        name: `${name}-${index}`,
      },
      mode: 'deny',
      ignored: [],
    })),
  });
  const print = (targets, keys = [], mode = 'deny') =>
    toParameters(mode, { targets, keys, handOvers: [] }, vocabulary);
  const textOf = ({ data }) => Object.values(data).join('');
  const fleet = Array.from({ length: 2000 }, (_, index) =>
    target(`a-service-of-the-shop-${1000 + index}`, 10),
  );

  it('hold 2,000 targets, each with a namespace and ten objects of 28 characters', () => {
    const parameters = print(fleet);
    expect(parameters.leftOut).toEqual([]);
    expect(textOf(parameters).length).toBeLessThan(2 ** 20);
  });

  it('leave out the one target that is too large', () => {
    const parameters = print([target('large', 20_000), ...fleet]);
    expect(parameters.leftOut).toEqual(['component:default/large default']);
    expect(textOf(parameters).length).toBeLessThan(2 ** 20);
  });

  it('are absent for a mode that no object has', () => {
    expect(print(fleet, [], 'warn')).toEqual({ leftOut: [] });
  });

  it('take no lines from a namespace that a manifest names', () => {
    const forged = target('other', 1, 'a\n#web\n');
    expect(print([forged, target('web', 1)])).toEqual(
      print([target('web', 1)]),
    );
  });

  it('open an object of two targets to the key of either, and to no name with a separator', () => {
    const first = target('web', 1);
    const second = { ...first, entityRef: 'component:default/second' };
    const key = {
      entityRef: second.entityRef,
      target: 'default',
      usernames: ['Développeur-É', 'a,2099-01-01T00:00:00Z b', 'a\tb'],
      until: '2030-01-01T00:00:00.250Z',
    };
    expect(textOf(print([first, second], [key]))).toContain(
      '\n#web\n%0:web-0%\tdefault/component/web\ta-team-of-the-shop\t0\t2030-01-01T00:00:01Z développeur-É\t',
    );
  });
});

it('vouches for no guard that it has not looked at lately', () => {
  const now = '2030-01-01T12:00:00.000Z';
  const at = checkedAt => problemOf({ checkedAt }, now);
  expect(at('2030-01-01T11:59:30.000Z')).toBeUndefined();
  expect(at('2030-01-01T11:58:00.000Z')).toMatch(/for over a minute/);
  expect(at(undefined)).toMatch(/yet/);
});
