import { ConfigReader } from '@backstage/config';
import { readScopes } from './scopes';
import { WriteGrant } from './WriteGrant';

const REPOSITORY = 'https://git.example.com/acme/web';

function grantOf(write) {
  const scope = {
    ...{ locations: ['*'], repositories: ['*'], clusters: ['*'] },
    namespaces: ['web'],
    write: { namespaces: ['web'], ...write },
  };
  const scopes = readScopes(new ConfigReader({ drift: { scopes: [scope] } }));
  return new WriteGrant(
    { scopes, deployerKinds: ['acme.example.com/Rollout'] },
    { location: REPOSITORY, repositories: [REPOSITORY], cluster: 'main' },
  );
}

it.each([
  ['argoproj.io/v1alpha1', 'Application', true],
  ['source.toolkit.fluxcd.io/v1', 'GitRepository', true],
  ['acme.example.com/v1', 'Rollout', true],
  ['argoproj.io/v1alpha1', 'Rollout', false],
])(
  'tells whether writing %s %s needs `deployers`',
  (apiVersion, kind, needs) => {
    const resource = { apiVersion, kind, namespace: 'web', name: 'web' };
    expect(Boolean(grantOf({}).toObject(resource))).toBe(needs);
    expect(grantOf({ deployers: true }).toObject(resource)).toBeUndefined();
  },
);
