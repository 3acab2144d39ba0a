import { type Json, getString } from 'backstage-plugin-drift-engine';
import { TargetError } from '../../model/problems';

export type Selector = (object: Json | undefined) => boolean;

// Splitting takes quadratic time.
const LONGEST = 4096;
const EXISTENCE = /^(!?)\s*([\w./-]+)$/;
const EQUALITY = /^([\w./-]+)\s*(==?|!=)\s*([\w.-]*)$/;
const MEMBERSHIP = /^([\w./-]+)\s+(in|notin)\s*\(([\w.,\s-]*)\)$/;

/** Reads a Kubernetes label selector. */
export function parseSelector(selector: string): Selector {
  if (selector.length > LONGEST)
    throw new TargetError(
      `A label selector is longer than ${LONGEST} characters`,
    );
  const label = (object: Json | undefined, key: string) =>
    getString(object, 'metadata', 'labels', key);
  const requirements = selector.split(/,(?![^(]*\))/).map((part): Selector => {
    const [, negation, name] = EXISTENCE.exec(part.trim()) ?? [];
    if (name)
      return object =>
        (label(object, name) === undefined) === Boolean(negation);
    const [, key, operator, listed] =
      EQUALITY.exec(part.trim()) ?? MEMBERSHIP.exec(part.trim()) ?? [];
    if (!key)
      throw new TargetError(
        `${JSON.stringify(selector)} is not a valid label selector`,
      );
    const values = listed.split(',').map(value => value.trim());
    const isWanted = operator !== '!=' && operator !== 'notin';
    return object =>
      values.some(value => value === label(object, key)) === isWanted;
  });
  return object => requirements.every(holds => holds(object));
}
