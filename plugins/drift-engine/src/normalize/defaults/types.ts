import type { Json, JsonMap } from '../../model/json';

/** The struct that holds the field, as declared (or as live, if Git lacks it) and as live. */
export interface DefaultContext {
  declared: JsonMap;
  live: JsonMap;
  liveObject: JsonMap;
}

/** A map as a default also gives the defaults of its entries. */
export type Default = Json | ((context: DefaultContext) => Json | undefined);

/** Defaults by Go type and field. */
export type DefaultsTable = Record<string, Record<string, Default>>;
