import { KubeConfig } from '@kubernetes/client-node';
import {
  Adopter,
  CannotAdopt,
  ClusterClient,
  Discovery,
  Inspection,
  checkOnce,
  madeBy,
  parseYamlMap,
  planCheck,
  proveEdit,
  readManifests,
  readTreeFile,
  refOf,
  renderHelm,
  renderKustomize,
  resourceKey,
} from 'backstage-plugin-drift-engine';
import {
  GitRepository,
  startControlPlane,
  temporaryFolder,
} from 'drift-testbed';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { formatPatch } from '../formatPatch';
import { changedLines, commitPatch } from './adopting';

export const treeOf = folder => ({
  id: folder,
  withFiles: read => read(folder),
});

const HOST = {
  capabilities: async () => ({ kubeVersion: 'v1.34.0', apiVersions: [] }),
};

export const manifestsIn = path => async tree =>
  madeBy(
    { tool: 'manifests', tree, path },
    await tree.withFiles(checkout => readManifests(path, { checkout })),
  );

export const overlayIn = path => async tree =>
  madeBy(
    { tool: 'kustomize', tree, path },
    await renderKustomize({ tree, path }, HOST),
  );

/** `chart` is a path beside the values file, or a place of its own. */
export const chartWith =
  (chart, path, host = {}) =>
  async (tree, namespace) =>
    madeBy(
      { tool: 'helm', values: [{ tree, path }] },
      await renderHelm(
        {
          chart: typeof chart === 'string' ? { tree, path: chart } : chart,
          releaseName: namespace,
          namespace,
          values: [parseYamlMap(await readTreeFile(tree, path), path)],
          asHelm3: true,
        },
        { ...HOST, ...host },
      ),
    );

/** A real API server, whose drift is adopted into real Git repositories with no portal between. */
export async function startLocalTargets() {
  const folder = temporaryFolder();
  const cluster = await startControlPlane();
  const config = new KubeConfig();
  config.loadFromFile(cluster.kubeconfig);
  const client = new ClusterClient('test', () => config);
  const discovery = new Discovery(client);

  /** Commits the files to a new repository, and deploys its render to a new namespace. */
  async function deploy(namespace, files, render) {
    const repository = await GitRepository.create(join(folder, namespace));
    await repository.commit(files);
    const tree = treeOf(repository.folder);
    const kubectl = (line, input?) =>
      cluster.kubectl(
        ['-n', namespace, ...(Array.isArray(line) ? line : line.split(' '))],
        input,
      );
    const items = (await render(tree, namespace)).objects.map(
      ({ manifest }) => manifest,
    );
    await cluster.createNamespace(namespace);
    await kubectl(
      'apply --validate=false -f -',
      JSON.stringify({ apiVersion: 'v1', kind: 'List', items }),
    );
    const planOf = async from =>
      planCheck(
        { ...(await render(from, namespace)), deployed: items.map(refOf) },
        discovery,
        namespace,
      );
    const findingsOf = async ({ source }) =>
      (await checkOnce(source, client, { namespace, unmanaged: true }))
        .findings;

    /** The edit for the finding of a field, or else of a type; or why there is none. */
    async function preview(what) {
      const plan = await planOf(tree);
      const findings = await findingsOf(plan);
      const finding = findings.find(({ field, type }) =>
        (field || type).endsWith(what),
      );
      const target = {
        inspection: new Inspection(client, {}),
        discovery,
        load: (_original, edited) => planOf(edited),
      };
      await target.inspection.check(plan);
      const others = findings.filter(one => one !== finding);
      let adopter;
      try {
        adopter = await Adopter.of(finding, plan, target);
        const edit = await proveEdit(
          plan,
          {
            asked: [finding],
            welcome: others.filter(
              ({ resource, field }) =>
                field &&
                resourceKey(resource) === resourceKey(finding.resource),
            ),
            others,
          },
          target,
        );
        const patch = formatPatch(edit.files, adopter);
        expect(patch ?? '').not.toMatch(/canary/);
        return { ...edit, patch };
      } catch (error) {
        if (!(error instanceof CannotAdopt)) throw error;
        const refused = { refusal: error.message, sketch: adopter?.sketch };
        expect(JSON.stringify(refused)).not.toMatch(/canary/);
        return refused;
      }
    }

    const findings = async () => findingsOf(await planOf(tree));
    const settled = async lines => {
      expect(await findings()).toEqual([]);
      return lines.map(line => line.replace(/^(.) +/, '$1'));
    };
    return {
      repository,
      kubectl,
      preview,
      findings,
      patch: (object, ...operations) =>
        kubectl([
          'patch',
          object,
          '--type=json',
          '-p',
          JSON.stringify(operations),
        ]),
      lastChanged: () => repository.git('show', '--format=', '--name-only'),
      /** Commits the patch for a finding, which must leave none, and gives the changed lines. */
      async adopted(what) {
        const { patch, refusal } = await preview(what);
        expect(refusal).toBeUndefined();
        return settled(await commitPatch(repository, patch));
      },
      /** The same, for an edit whose patch would show a secret. */
      async adoptedWithoutPatch(what) {
        const edit = await preview(what);
        expect(edit).toMatchObject({ patch: undefined });
        await repository.commit(
          Object.fromEntries(
            edit.files.map(({ path, after }) => [path, after ?? null]),
          ),
        );
        return settled(await changedLines(repository));
      },
    };
  }

  return {
    cluster,
    folder,
    deploy,
    async stop() {
      await cluster.stop();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
