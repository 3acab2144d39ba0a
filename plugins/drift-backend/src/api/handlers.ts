import type {
  BackstageCredentials,
  BackstageServicePrincipal,
  BackstageUserPrincipal,
} from '@backstage/backend-plugin-api';
import type { JsonObject } from '@backstage/types';
import type {
  AnswerOf,
  DriftOperations,
  OperationId,
  Parsed,
  PathOf,
} from 'backstage-plugin-drift-common';
import type { Request, Response } from 'express';
import type { UserCredentials } from '../services/access/credentials';

type CredentialsOf<Id extends OperationId> = DriftOperations[Id] extends {
  byPerson: true;
}
  ? UserCredentials
  : BackstageCredentials<BackstageUserPrincipal | BackstageServicePrincipal>;

/** A request whose caller is known, and whose query and body are valid. */
export type Call<Id extends OperationId> = CallOf<
  CredentialsOf<Id>,
  PathOf<Id>,
  Parsed<Id, 'query'>,
  Parsed<Id, 'body'>
>;

interface CallOf<Credentials, Path, Query, Body> {
  credentials: Credentials;
  path: Path;
  query: Query;
  body: Body;
  readUpload(limit: number): Promise<Buffer>;
  /** For headers, and for a file. */
  response: Response;
}

/** Backstage's auditor service hears of each attempt. Its records must hold no user's text. */
export interface Audited<Input, Answer> {
  eventId: string;
  describeRequest?(request: Request): JsonObject;
  describeAnswer?(answer: Answer): JsonObject;
  /** Refuses a body of another content type, which would go unread. */
  needsJson?: boolean;
  handle(call: Input): Promise<Answer>;
}

export type AuditedHandler<Id extends OperationId> = Audited<
  Call<Id>,
  DriftOperations[Id] extends { isFile: true } ? void : AnswerOf<Id>
>;

export type Handle<Id extends OperationId> = AuditedHandler<Id>['handle'];

export type Handlers = { [Id in OperationId]: Handle<Id> | AuditedHandler<Id> };
