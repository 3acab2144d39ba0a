import { SourceError } from './errors';
import { type Json, getString } from './json';

// Splitting takes quadratic time.
const LONGEST = 4096;
const EXISTENCE = /^(!?)\s*([\w./-]+)$/;
const EQUALITY = /^([\w./-]+)\s*(==?|!=)\s*([^\s=()]*)$/;
const MEMBERSHIP = /^([\w./-]+)\s+(in|notin)\s*\(([^()]*)\)$/;

/**
 * Reads a Kubernetes label selector, and gives a test for a map of labels or annotations.
 *
 * @public
 */
export function parseLabelSelector(
  selector: string,
): (labels: Json | undefined) => boolean {
  if (selector.length > LONGEST)
    throw new SourceError(
      `A label selector is longer than ${LONGEST} characters`,
    );
  const parts = selector ? selector.split(/,(?![^(]*\))/) : [];
  const requirements = parts.map(part => {
    const [, negation, name] = EXISTENCE.exec(part.trim()) ?? [];
    if (name) return { key: name, isNegated: Boolean(negation) };
    const [, key, operator, listed] =
      EQUALITY.exec(part.trim()) ?? MEMBERSHIP.exec(part.trim()) ?? [];
    if (!key)
      throw new SourceError(
        `${JSON.stringify(selector)} is not a valid label selector`,
      );
    return {
      key,
      values: listed.split(',').map(value => value.trim()),
      isNegated: operator === '!=' || operator === 'notin',
    };
  });
  return labels =>
    requirements.every(({ key, values, isNegated }) => {
      const value = getString(labels, key);
      return (
        (value !== undefined && (values?.includes(value) ?? true)) !== isNegated
      );
    });
}
