import { findUnmanaged, kindsToSearch } from '../ownership/unmanaged';
import type { ClusterClient } from '../cluster/client';
import { type Collection, listCollections } from '../cluster/collection';
import { Discovery } from '../cluster/discovery';
import { ClusterError } from '../model/errors';
import type { DesiredState } from '../sources/desiredState';
import { Checker } from './checker';
import { HealthJudge } from './HealthJudge';
import type { CheckOptions } from './options';
import { planCheck } from './plan';
import type { ClusterReport } from './report';

/**
 * Compares objects with a cluster as it is now, with one list per kind and namespace.
 *
 * @public
 */
export async function checkOnce(
  source: DesiredState,
  client: ClusterClient,
  options: CheckOptions & {
    namespace: string;
    /** Also lists what no source declares in `namespace`. */
    unmanaged?: boolean;
    onProgress?: (listed: number, total: number) => void;
  },
): Promise<ClusterReport> {
  const { namespace } = options;
  const discovery = new Discovery(client);
  const plan = await planCheck(source, discovery, namespace);
  const searchedTypes = options.unmanaged
    ? await Promise.all(
        kindsToSearch([plan]).map(({ apiVersion, kind }) =>
          discovery.findType(apiVersion, kind),
        ),
      )
    : [];
  const searched = searchedTypes.flatMap(type =>
    type ? { type, namespace } : [],
  );
  const states = await listCollections(
    client,
    [...plan.collections, ...searched],
    options.onProgress,
  );
  const read = (collection: Collection) => states.get(collection)!;
  const checker = new Checker(options);
  const judge = new HealthJudge(client, options);
  const report = await judge.once(plan, healthOf =>
    checker.check(plan, read, { healthOf }),
  );
  if (!searched.length || report.errors.length) return report;

  const lists = searched.map(read);
  const errors = lists.flatMap(list =>
    list instanceof ClusterError ? list.message : [],
  );
  if (errors.length) return { ...report, sync: 'Unknown', errors };
  const objects = lists.flatMap(list =>
    list instanceof ClusterError ? [] : [...list.values()],
  );
  const unmanaged = findUnmanaged(objects, [plan], options);
  return {
    ...report,
    findings: [...report.findings, ...unmanaged.map(({ finding }) => finding)],
  };
}
