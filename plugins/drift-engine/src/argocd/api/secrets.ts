import {
  type Json,
  type JsonMap,
  get,
  getString,
  isMap,
} from '../../model/json';
import { LAST_APPLIED } from '../../normalize/quirks';
import type { DeclaredObject } from '../../sources/desiredState';

export const MASK = '++++++++';
const MASKED = "Argo CD's API does not give a Secret's values";

const entriesOf = (value: Json | undefined) =>
  Object.entries(isMap(value) ? value : {});

/** Argo CD masks Secrets too, but has let invalid ones through. */
export function masked(
  object: DeclaredObject,
  differing?: string[],
): DeclaredObject {
  const { apiVersion, kind, metadata, type, immutable, data, stringData } =
    object.manifest;
  if (apiVersion !== 'v1' || kind !== 'Secret') return object;
  const keys = [
    ...new Set(
      [...entriesOf(data), ...entriesOf(stringData)].map(([key]) => key),
    ),
  ];
  const annotations = entriesOf(metadata.annotations).filter(
    ([key]) => key !== LAST_APPLIED,
  );
  const kept: JsonMap = {
    ...(type !== undefined && { type }),
    ...(immutable !== undefined && { immutable }),
    data: Object.fromEntries(keys.map(key => [key, MASK])),
  };
  return {
    origin: object.origin,
    manifest: {
      apiVersion,
      kind,
      metadata: { ...metadata, annotations: Object.fromEntries(annotations) },
      ...kept,
    },
    unknownFields: [
      ...keys.map(key => ['data', key]),
      ...annotations
        .filter(([, value]) => /^\++$/.test(String(value)))
        .map(([key]) => ['metadata', 'annotations', key]),
    ].map(path => ({
      path,
      reason: MASKED,
      differs: differing?.includes(path.join('/')),
    })),
  };
}

/**
 * The paths at which a managed Secret differs by Argo CD's comparison, in which unequal values have
 * masks of unequal length. Undefined if the reply holds no comparison.
 */
export function differingMasks(item: Json): string[] | undefined {
  if (get(item, 'kind') !== 'Secret') return undefined;
  const [live, predicted] = ['normalizedLiveState', 'predictedLiveState'].map(
    side => parseSide(getString(item, side)),
  );
  if (!live || !predicted) return undefined;
  return [['data'], ['metadata', 'annotations']].flatMap(path =>
    entriesOf(get(predicted, ...path))
      .filter(([key, value]) => value !== get(live, ...path, key))
      .map(([key]) => [...path, key].join('/')),
  );
}

function parseSide(text = 'null'): Json {
  try {
    return JSON.parse(text);
  } catch {
    // The parser's message would quote the Secret.
    return null;
  }
}
