import { finding, resource, status, target } from './builders';

export const deployedByArgo = status({
  sync: 'OutOfSync',
  targets: [
    target({
      sync: 'OutOfSync',
      sourceType: 'argocd',
      conflicts: [
        {
          resource: resource('Service'),
          owners: ['Argo CD (Application web)', 'Helm (release web/web)'],
        },
      ],
      deployer: {
        name: 'Argo CD',
        object: 'Application argocd/web',
        url: 'https://argocd.example.com/applications/argocd/web',
        sync: 'Synced',
        health: 'Healthy',
        settings: [{ name: 'self-heal', value: 'on' }],
        blindSpots: 'It compares only the fields that Git declares.',
        ignoreRules: [
          { description: 'Deployment: /spec/replicas', broad: false },
          { description: 'Service: /spec', broad: true },
        ],
      },
    }),
  ],
  findings: [
    finding(),
    finding({
      id: 'stray',
      type: 'unmanaged',
      resource: resource('Secret', 'stray'),
      path: [],
      field: '',
      desired: undefined,
      live: undefined,
    }),
  ],
});
