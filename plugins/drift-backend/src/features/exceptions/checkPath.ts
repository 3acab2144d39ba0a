import { InputError } from '@backstage/errors';
import { setTimeout as sleep } from 'node:timers/promises';
import { namesObject } from '../../model/exceptions/handOver';
import {
  handOverChoices,
  whyNoSuchPath,
} from '../../model/exceptions/handOverChoices';
import type { StoredState } from '../../model/status/entityState';
import type { Clusters } from '../../services/clusters/Clusters';
import type { Subject } from './subjects';

const LONGEST_WAIT_MS = 5_000;

/** Refuses a hand-over whose path its kind cannot have. A cluster that does not answer refuses nothing. */
export async function checkPath(
  clusters: Clusters,
  { handOver: rule, places }: Subject,
  stored: StoredState,
): Promise<void> {
  if (!rule?.path) return;
  const { apiVersion, kind } = handOverChoices(stored).find(
    ({ target, resource }) =>
      target === rule.target && namesObject(rule, resource),
  )!.resource;
  const readSchema = async () => {
    const { discovery } = clusters.get(places[0].cluster!);
    const type = await discovery.findType(apiVersion, kind);
    return type && (await discovery.traitsOf(type)).schema;
  };
  const schema = await Promise.race([
    readSchema().catch(() => undefined),
    sleep(LONGEST_WAIT_MS, undefined, { ref: false }),
  ]);
  const fault = schema && whyNoSuchPath(rule, schema);
  if (fault) throw new InputError(fault);
}
