// A field name, or a bracket with a list index, an item's keys or a quoted name.
const STEP = /(?:^|\.)[A-Za-z_][\w-]*|\[(?:"(?:[^"\\]|\\.)*"|[^\]"])+\]/gy;

/**
 * The step of a hand-over's path that stands for any item or key.
 *
 * @public
 */
export const ANY_STEP = '[*]';

/**
 * The steps of a finding's `field`, or of a hand-over's path. `a.b` and `a["b"]` give the same.
 *
 * @public
 */
export function fieldSteps(path: string): string[] {
  return (path.match(STEP) ?? []).map(step =>
    step.replace(/^\.|^\["([A-Za-z_][\w-]*)"\]$/, '$1'),
  );
}

export function isPathPattern(path: string): boolean {
  const steps = path.match(STEP) ?? [];
  return (
    steps.join('') === path &&
    steps.every(step => step === ANY_STEP || !step.includes('*'))
  );
}
