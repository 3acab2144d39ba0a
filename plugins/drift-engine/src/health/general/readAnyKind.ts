import { get } from '../../model/json';
import type { Manifest } from '../../model/manifest';
import { conditionsOf } from '../conditions';
import { awaitGeneration } from '../fields';
import { unknown, type Health } from '../status';
import { conditionSigns } from './conditionSigns';
import { fieldSigns } from './fieldSigns';
import { weighSigns } from './signs';
import { readSuspension } from './suspension';

/** Reads a status by the conventions that most operators share. */
export function readAnyKind(live: Manifest): Health {
  const conditions = conditionsOf(live);
  const observed = conditions.flatMap(found => found.observedGeneration ?? []);
  return (
    readSuspension(live) ??
    awaitGeneration(live) ??
    awaitGeneration(
      live,
      observed.length ? Math.max(...observed) : undefined,
    ) ??
    weighSigns([
      ...conditionSigns(conditions),
      ...fieldSigns(get(live, 'status')),
    ]) ??
    unknown('The status has no condition, phase or state with a known meaning')
  );
}
