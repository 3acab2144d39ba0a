import { ConfigReader } from '@backstage/config';
import { ClusterError } from 'backstage-plugin-drift-engine';
import { component } from '../../__testUtils__/portal';
import { createArgoCdSource } from './argoCdSource';

it('asks a cluster that only the entity names, and tells how to narrow the search', async () => {
  const { problems } = await createArgoCdSource(
    new ConfigReader({}),
  ).findTargets(
    component('web', {
      'argocd/app-name': 'web',
      'backstage.io/kubernetes-cluster': 'sso',
    }),
    {
      clusterNames: [],
      listObjects: ({ cluster }) =>
        Promise.reject(new ClusterError(`${cluster} needs a user`)),
    },
  );
  expect(problems).toEqual([
    'sso needs a user',
    expect.stringContaining('drift.argocd.clusters'),
  ]);
});
