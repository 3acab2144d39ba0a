import { createApiRef } from '@backstage/core-plugin-api';
import type {
  AnswerOf,
  BodyOf,
  DriftOperations,
  OperationId,
  Parsed,
  PathOf,
} from 'backstage-plugin-drift-common';

/** Filters come from the address bar, and it is the backend that judges them. */
type Unchecked<Value> = Value extends string
  ? string
  : Value extends string[]
    ? string[]
    : Value;

type QueryOf<Query> = Query extends object
  ? { [Name in keyof Query]?: Unchecked<Query[Name]> }
  : unknown;

/** An operation's path parameters, query and body, side by side. */
export type InputOf<Id extends OperationId> = PathOf<Id> &
  QueryOf<Parsed<Id, 'query'>> &
  (DriftOperations[Id] extends { body: unknown } ? BodyOf<Id> : unknown) &
  object;

export type OutputOf<Id extends OperationId> = DriftOperations[Id] extends {
  isFile: true;
}
  ? Blob
  : AnswerOf<Id>;

/** A method for each operation of the API's description. */
export type DriftApi = {
  [Id in OperationId]: (
    input: InputOf<Id>,
    signal?: AbortSignal,
  ) => Promise<OutputOf<Id>>;
};

export const driftApiRef = createApiRef<DriftApi>({
  id: 'plugin.drift.service',
});
