import { masked } from './secrets';

it('masks a Secret that Argo CD has let through', () => {
  const annotations = {
    'kubectl.kubernetes.io/last-applied-configuration': 'canary',
  };
  const object = masked({
    origin: 'Argo CD',
    manifest: {
      apiVersion: 'v1',
      kind: 'Secret',
      metadata: { name: 'web', annotations },
      stringData: { password: 'canary' },
    },
  });
  expect(JSON.stringify(object)).not.toContain('canary');
  expect(object.unknownFields).toMatchObject([{ path: ['data', 'password'] }]);
});
