import {
  storeAuditedWrites,
  writeAttribution,
} from '../../database/auditedWrites';
import type { Database } from '../../database/Database';
import { appendToJournal } from '../../database/journal';
import { readTargets } from '../../database/targets';
import type { Settings } from '../../model/settings';
import type { StoredTarget } from '../../model/target';
import {
  type CatalogServices,
  findCatalogUser,
} from '../../services/catalogUsers';
import type { GuardVerdict } from './guardVerdict';

export interface VerdictServices extends CatalogServices {
  database: Database;
  settings: Settings;
}

function targetOf({ guarded }: GuardVerdict, targets: StoredTarget[]) {
  const name = guarded.object.slice(guarded.object.indexOf('/') + 1);
  const declares = ({ result }: StoredTarget) =>
    result?.inventory?.objects.some(
      one => one.name === name && one.namespace === guarded.namespace,
    );
  const livesThere = ({ description }: StoredTarget) =>
    description.namespace === (guarded.namespace ?? name);
  return targets.find(declares) ?? targets.find(livesThere) ?? targets.at(0);
}

/** Journals each once, and only for an entity that has a target in the cluster. */
export async function journalVerdicts(
  services: VerdictServices,
  cluster: string,
  verdicts: GuardVerdict[],
): Promise<void> {
  const { database, settings } = services;
  const { usernamePrefix } = settings.auditedClusters.get(cluster)!;
  for (const verdict of verdicts) {
    const { entityRef, isRefused, guarded, write } = verdict;
    const targets = await readTargets(database.knex, [entityRef]);
    const target = targetOf(
      verdict,
      targets.filter(({ description }) => description.cluster === cluster),
    );
    if (!target) continue;
    const { username, impersonatedUser, client, at } = write;
    // A catalog that is down must not cost the entry.
    const userRef = await findCatalogUser(
      services,
      username,
      usernamePrefix,
    ).catch(() => undefined);
    await database.change(entityRef, async change => {
      // Apart from the cluster's writes, where a refused one would pass for an author.
      if (
        !(await storeAuditedWrites(change.tx, `guard of ${cluster}`, [write]))
      )
        return;
      const id = await appendToJournal(change, {
        type: isRefused ? 'guard.refused' : 'guard.warned',
        at,
        target: target.name,
        cluster,
        guarded,
        findings: [],
      });
      const actor = { username, userRef, impersonatedUser, client, at };
      await writeAttribution(change, id, actor);
    });
  }
}
