import fc from 'fast-check';
import { DEPLOY, setUpCluster } from '../__testUtils__/TestCluster';
import { objectsWithEdits } from '../__testUtils__/arbitraryObjects';

const SEED = Number(process.env.DRIFT_TEST_SEED ?? 1);
const RUNS = Number(process.env.DRIFT_TEST_RUNS ?? 6);

const cluster = setUpCluster();

it.each(Object.keys(DEPLOY).map((method, index) => [method, index]))(
  'finds nothing after deploying by %s, and then exactly the one edit to each object',
  async (method, index) => {
    const property = fc.asyncProperty(objectsWithEdits, async objects => {
      const namespace = await cluster.createNamespace();
      const manifests = objects.map(({ manifest }) => manifest);
      await cluster.deploy(namespace, method, manifests);
      expect(await cluster.check(namespace, manifests)).toMatchObject({
        sync: 'Synced',
        findings: [],
        notCompared: [],
      });

      await Promise.all(
        objects.map(({ manifest, patch }) =>
          cluster.patch(namespace, manifest, patch),
        ),
      );
      expect(
        (await cluster.check(namespace, manifests)).findings,
      ).toMatchObject(
        objects.map(({ manifest, finding }) => ({
          ...finding,
          resource: { kind: manifest.kind },
          manager: finding.type === 'removed' ? undefined : 'kubectl-patch',
        })),
      );
    });
    // Shrinking would deploy hundreds of times.
    await fc.assert(property, {
      seed: SEED + index,
      numRuns: RUNS,
      endOnFailure: true,
      includeErrorInReport: true,
    });
  },
  RUNS * 30_000,
);
