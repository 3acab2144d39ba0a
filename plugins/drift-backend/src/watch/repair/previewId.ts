import {
  canonicalText,
  intentOf,
  resourceKey,
} from 'backstage-plugin-drift-engine';
import { createHmac } from 'node:crypto';
import type { Step } from './writePlan';

/** Keyed, since what it sums up may hold a Secret's values. */
export function digest(hashKey: string, text: string): string {
  return createHmac('sha256', hashKey).update(text).digest('hex').slice(0, 32);
}

/** Stays the same while the objects and what would be sent do. */
export function previewIdOf(hashKey: string, steps: Step[]): string {
  const parts = steps.map(({ resource, write }) => ({
    object: resourceKey(resource),
    live: write?.live && intentOf(write.live),
    patch: write?.action === 'update' ? write.patch : undefined,
    manifest: write?.action === 'create' ? write.manifest : undefined,
  }));
  return digest(hashKey, canonicalText(parts));
}
