import { diffValues } from './diffValues';
import { type Mismatch, childSite } from './site';

/** Whether a list without keys has all its declared items, in their order, and more. */
export function isAppendedTo({ site, desired, live }: Mismatch): boolean {
  if (!Array.isArray(desired) || !Array.isArray(live)) return false;
  let found = 0;
  for (const [index, item] of live.entries()) {
    const place = childSite(site, index, site.schema.items);
    if (
      found < desired.length &&
      !diffValues(place, desired[found], item).length
    )
      found++;
  }
  return found === desired.length && live.length > found;
}
