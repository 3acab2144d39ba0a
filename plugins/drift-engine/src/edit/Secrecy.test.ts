import { Secrecy } from './Secrecy';

const resource = { apiVersion: 'v1', kind: 'Secret', name: 'app' };
const manifest = {
  ...resource,
  metadata: { name: 'app' },
  stringData: { dsn: 'user:rendered-canary@db', pin: '123' },
};
const secrecy = new Secrecy(
  { live: () => undefined },
  {
    objects: [{ resource, manifest }],
    source: { sensitive: ['substituted-canary'] },
  },
);

it.each([
  'kind: Secret\ndata:\n  a: canary',
  'auth:\n  user: canary',
  'env:\n- name: API_TOKEN\n  value: canary',
  'args:\n- --password\n- canary',
  'args:\n- --password=canary',
  'size: 1\nMYSQL_PW: canary',
  `size: 1\nplain: ${['ghp', 'a1'.repeat(18)].join('_')}`,
  'url: https://user:canary@db',
  'size: 1\n# old password: canary',
  'size: 1\npart: rendered-canary',
  'kind: ConfigMap\na: the substituted-canary',
  'kind: ConfigMap\na: 123 # canary',
])('hides only the last line of %j', lines => {
  const text = `${lines}\nimage: acme/token-service:1.0\n`;
  expect([...secrecy.hiddenLines('app.yaml', text)]).toEqual([
    lines.split('\n').length - 1,
  ]);
});
