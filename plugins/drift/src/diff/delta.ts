import {
  type ArrayDelta,
  create,
  type Delta,
  type ObjectDelta,
} from 'jsondiffpatch';
import { isRecord } from './rows';

// jsondiffpatch gives keys such as `_t` and `constructor` a meaning of their
// own, and a ConfigMap may use any key. So it only sees prefixed ones.
const prefixed = (key: string) => `.${key}`;

function prefixKeys(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(prefixKeys);
  if (!isRecord(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, child]) => [
      prefixed(key),
      prefixKeys(child),
    ]),
  );
}

const differ = create({
  // Kubernetes identifies most list items by name.
  objectHash: item =>
    JSON.stringify((isRecord(item) && item[prefixed('name')]) || item),
  arrays: { detectMove: false },
});

export function computeDelta(desired: unknown, live: unknown): Delta {
  return differ.diff(prefixKeys(desired), prefixKeys(live));
}

/** Whether a delta adds, removes or replaces its value as a whole. */
export function isReplacement(delta: Delta): boolean {
  return Array.isArray(delta);
}

export function fieldDelta(delta: Delta, key: string): Delta {
  return (delta as ObjectDelta)[prefixed(key)];
}

export function itemDelta(delta: Delta, liveIndex: number): Delta {
  return (delta as ArrayDelta)[liveIndex];
}

export function isItemRemoved(delta: Delta, desiredIndex: number): boolean {
  return `_${desiredIndex}` in (delta as ArrayDelta);
}

export function isItemAdded(delta: Delta, liveIndex: number): boolean {
  const item = itemDelta(delta, liveIndex);
  return Array.isArray(item) && item.length === 1;
}
