import { type Json, canonicalText, isMap } from '../model/json';
import { isUnordered } from '../normalize/listOrder';
import { diffKeyedLists } from './diffKeyedLists';
import { type Diff, type Mismatch, type Site, childSite } from './site';

export function diffLists(
  site: Site,
  desired: Json[] | undefined,
  live: Json[] | undefined,
  diff: Diff,
): Mismatch[] {
  const { builtIn, freeForm, listKeys } = site.schema;
  // Go programs drop an empty list, so only free-form content can tell it from none.
  if (!desired?.length && !live?.length && (!freeForm || (desired && live)))
    return [];
  const declared = builtIn ? asDecoded(site, desired) : desired;
  const diffPresent = (a: Json[], b: Json[]) =>
    listKeys
      ? diffKeyedLists(site, a, b, diff)
      : diffAtomicLists(site, a, b, diff);

  if (declared && live) return diffPresent(declared, live);
  if (
    Array.isArray(site.default) &&
    !diffPresent(declared ?? site.default, live ?? site.default).length
  )
    return [];
  if (listKeys) return diffPresent(declared ?? [], live ?? []);
  return [
    { site, type: declared ? 'removed' : 'added', desired: declared, live },
  ];
}

/** Go drops an empty list, and reads a null item as the zero of its type. */
function asDecoded(
  { schema }: Site,
  list: Json[] | undefined,
): Json[] | undefined {
  return list?.length ? list.map(item => item ?? schema.items.zero) : undefined;
}

/** Goes into the items only where they can be paired; otherwise the list is one finding. */
function diffAtomicLists(
  site: Site,
  desired: Json[],
  live: Json[],
  diff: Diff,
): Mismatch[] {
  const wholeList: Mismatch[] = [{ site, type: 'changed', desired, live }];
  if (desired.length !== live.length) return wholeList;
  const diffItems = (index: number, liveIndex: number) => {
    const item = childSite(site, index, site.schema.items);
    item.position = { desired: index, live: liveIndex };
    return diff(item, desired[index], live[liveIndex]);
  };
  const inPlace = desired.map((_, index) => diffItems(index, index));
  const moved = [...inPlace.keys()].filter(index => differs(inPlace[index]));
  if (!moved.length) return inPlace.flat();

  const { unmatched, spare } = matchMovedItems(
    moved,
    desired,
    live,
    (a, b) => !differs(diffItems(a, b)),
  );
  const ordered = !isUnordered(site.qualifiedField);
  if (ordered && unmatched.length < moved.length) return wholeList;
  if (
    !unmatched.every(
      (index, n) => isMap(desired[index]) && isMap(live[spare[n]]),
    )
  )
    return wholeList;
  return unmatched.flatMap((index, n) =>
    index === spare[n] ? inPlace[index] : diffItems(index, spare[n]),
  );
}

function differs(mismatches: Mismatch[]): boolean {
  return mismatches.some(({ type }) => type !== 'pruned');
}

// Pairing by comparison is quadratic, so longer runs pair only items that are equal as written.
const MOST_ITEMS_TO_PAIR = 200;

function matchMovedItems(
  moved: number[],
  desired: Json[],
  live: Json[],
  isSame: (index: number, liveIndex: number) => boolean,
) {
  const spare = [...moved];
  const texts =
    moved.length > MOST_ITEMS_TO_PAIR
      ? [desired, live].map(list => list.map(canonicalText))
      : undefined;
  const unmatched = moved.filter(index => {
    const position = spare.findIndex(
      other =>
        other !== index &&
        (texts ? texts[0][index] === texts[1][other] : isSame(index, other)),
    );
    if (position >= 0) spare.splice(position, 1);
    return position < 0;
  });
  return { unmatched, spare };
}
