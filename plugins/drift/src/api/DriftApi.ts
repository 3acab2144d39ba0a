import { createApiRef } from '@backstage/core-plugin-api';
import type {
  DriftException,
  EntityStatus,
  ExceptionAction,
  ExceptionRequest,
  JournalEntry,
  Page,
} from 'backstage-plugin-drift-common';

/** The backend's limits, repeated here so that forms can explain them early. */
export const MAX_TEXT_LENGTH = 2000;
export const MAX_FINDINGS_PER_REQUEST = 200;

export interface JournalQuery {
  entityRef: string;
  cursor?: string;
  limit: number;
}

export interface DriftApi {
  getEntityStatus(
    entityRef: string,
    signal?: AbortSignal,
  ): Promise<EntityStatus>;
  getJournal(
    query: JournalQuery,
    signal?: AbortSignal,
  ): Promise<Page<JournalEntry>>;
  requestException(request: ExceptionRequest): Promise<DriftException>;
  actOnException(
    id: string,
    action: ExceptionAction,
    comment?: string,
  ): Promise<DriftException>;
}

export const driftApiRef = createApiRef<DriftApi>({
  id: 'plugin.drift.service',
});
