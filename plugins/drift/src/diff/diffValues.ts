import type { Delta } from 'jsondiffpatch';
import {
  computeDelta,
  fieldDelta,
  isItemAdded,
  isItemRemoved,
  isReplacement,
  itemDelta,
} from './delta';
import { diffLines } from './diffLines';
import {
  headerLines,
  type Place,
  placeInside,
  printValue,
  ROOT,
} from './printValue';
import {
  changedRows,
  type Diff,
  isMultiline,
  isRecord,
  unchangedRows,
} from './rows';

/** Matching list items takes quadratic time, so larger values go line by line. */
const MAX_DELTA_LINES = 1000;

/** Lays two values out side by side. `undefined` stands for "not set". */
export function diffValues(desired: unknown, live: unknown): Diff {
  const desiredLines = printValue(desired);
  const liveLines = printValue(live);
  if (
    Math.min(desiredLines.length, liveLines.length) > 0 &&
    desiredLines.length + liveLines.length > MAX_DELTA_LINES
  ) {
    return diffLines(desiredLines, liveLines);
  }

  const delta = computeDelta(desired, live);
  // Values that differ look the same once they are masked.
  if (!delta)
    return { rows: changedRows(desiredLines, liveLines), aligned: true };
  return layOut(desired, live, delta, ROOT);
}

function layOut(
  desired: unknown,
  live: unknown,
  delta: Delta,
  place: Place,
): Diff {
  if (!delta) return unchanged(printValue(live, place));

  if (!isReplacement(delta) && hasChildren(desired) && hasChildren(live)) {
    if (Array.isArray(desired) && Array.isArray(live))
      return nest(place, layOutItems(desired, live, delta, place));
    if (isRecord(desired) && isRecord(live))
      return nest(place, layOutFields(desired, live, delta, place));
  }

  const sides = [printValue(desired, place), printValue(live, place)] as const;
  return isMultiline(desired) && isMultiline(live)
    ? diffLines(...sides)
    : changed(...sides);
}

/** An empty map or list takes a line of its own, unlike one with children. */
function hasChildren(value: unknown): boolean {
  return Object.keys(value ?? {}).length > 0;
}

function layOutFields(
  desired: object,
  live: object,
  delta: Delta,
  place: Place,
): Diff[] {
  const desiredFields = new Map(Object.entries(desired));
  const liveFields = new Map(Object.entries(live));
  const keys = new Set([...desiredFields.keys(), ...liveFields.keys()]);
  return Array.from(keys, key =>
    layOut(
      desiredFields.get(key),
      liveFields.get(key),
      fieldDelta(delta, key),
      placeInside(place, `${key}:`),
    ),
  );
}

function layOutItems(
  desired: unknown[],
  live: unknown[],
  delta: Delta,
  place: Place,
): Diff[] {
  const itemPlace = placeInside(place, '-');
  const parts: Diff[] = [];
  let from = 0;
  let to = 0;
  while (from < desired.length || to < live.length) {
    const removed = isItemRemoved(delta, from);
    const added = isItemAdded(delta, to);
    if (removed || added) {
      parts.push(
        changed(
          removed ? printValue(desired[from++], itemPlace) : [],
          added ? printValue(live[to++], itemPlace) : [],
        ),
      );
    } else {
      parts.push(
        layOut(desired[from], live[to], itemDelta(delta, to), itemPlace),
      );
      from++;
      to++;
    }
  }
  return parts;
}

function nest(place: Place, parts: Diff[]): Diff {
  return {
    rows: [
      ...unchangedRows(headerLines(place)),
      ...parts.flatMap(part => part.rows),
    ],
    aligned: parts.every(part => part.aligned),
  };
}

function unchanged(lines: string[]): Diff {
  return { rows: unchangedRows(lines), aligned: true };
}

function changed(desired: string[], live: string[]): Diff {
  return { rows: changedRows(desired, live), aligned: true };
}
