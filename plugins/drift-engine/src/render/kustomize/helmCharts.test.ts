import { temporaryFolder } from 'drift-testbed';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { renderKustomize } from './renderKustomize';

const folder = temporaryFolder();
afterAll(() => rmSync(folder, { recursive: true }));

it.each(['1', '9007199254740993'])(
  'marks a random value as one that varies, in a chart with the default %s',
  async limit => {
    const files = {
      'kustomization.yaml': 'helmCharts: [{name: web}]',
      'charts/web/Chart.yaml': 'apiVersion: v2\nname: web\nversion: 1.0.0',
      'charts/web/values.yaml': `limit: ${limit}`,
      'charts/web/templates/map.yaml':
        'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: web}\ndata:\n  salt: {{ randAlpha 20 }}',
    };
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), text);
    }
    const { objects } = await renderKustomize(
      {
        tree: { id: limit, withFiles: read => read(folder) },
        path: '.',
        helm: {},
      },
      {
        capabilities: async () => ({ kubeVersion: 'v1.34.0', apiVersions: [] }),
      },
    );
    expect(objects).toMatchObject([
      { unknownFields: [{ path: ['data', 'salt'], varies: true }] },
    ]);
  },
  60_000,
);
