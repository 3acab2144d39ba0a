import type { z } from 'zod';

/**
 * One route of the HTTP API.
 *
 * @public
 */
export interface Operation {
  method: 'get' | 'post' | 'put' | 'delete';
  /** Below `/api/drift`, with parameters in braces. */
  path: string;
  summary: string;
  /** A service token passes any permission policy, so only a signed-in user may act. */
  byPerson?: true;
  /** Checks the path's parameters. */
  params?: z.ZodType;
  query?: z.ZodType;
  body?: z.ZodType;
  /** Describes a large body, which is read only once the caller is authorized. */
  upload?: z.ZodType;
  /** Default: 200. */
  status?: number;
  /** The answer is a download, as CSV or JSON. */
  isFile?: true;
  answer: Answer<unknown>;
}

/**
 * Carries the type of an answer.
 *
 * @public
 */
export interface Answer<Body> {
  type?: Body;
}

export const answer = <Body>(): Answer<Body> => ({});

/**
 * The start of an entity's routes. Clients and handlers use one `entityRef` for its three parameters.
 *
 * @public
 */
export const ENTITY_PATH = '/entities/{kind}/{namespace}/{name}';

/** @public */
export type PathParameters<Path> =
  Path extends `${typeof ENTITY_PATH}${infer Rest}`
    ? { entityRef: string } & PathParameters<Rest>
    : Path extends `${string}{${infer Name}}${infer Rest}`
      ? Record<Name, string> & PathParameters<Rest>
      : unknown;
