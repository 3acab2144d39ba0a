import type { Manifest } from '../../model/manifest';
import { conditionsOf } from '../conditions';
import { awaitGeneration } from '../fields';
import { unknown, type Health } from '../status';
import { conditionSigns } from './conditionSigns';
import { fieldSigns } from './fieldSigns';
import { labelDoubts } from './labelDoubts';
import { partDoubts } from './partDoubts';
import { partSigns } from './partSigns';
import { weighSigns } from './signs';
import { stateSigns } from './stateSigns';
import { readSuspension } from './suspension';
import { wrappedSigns } from './wrappedSigns';

/** Reads a status by the conventions that most operators share. Messages are quoted, never read. */
export function readAnyKind(live: Manifest): Health {
  const own = [
    ...conditionSigns(live, conditionsOf(live)),
    ...partSigns(live),
    ...stateSigns(live),
    ...fieldSigns(live),
  ];
  const health =
    readSuspension(live) ??
    weighSigns([
      ...(own.length > 0 ? own : wrappedSigns(live)),
      ...partDoubts(live),
      ...labelDoubts(live),
    ]) ??
    unknown('The status has no condition, phase or state with a known meaning');
  // Many controllers advance observedGeneration only on success, and none while paused.
  return health.status === 'Degraded' || health.status === 'Suspended'
    ? health
    : (awaitGeneration(live) ?? health);
}
