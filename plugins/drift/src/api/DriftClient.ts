import { parseEntityRef } from '@backstage/catalog-model';
import type { DiscoveryApi, FetchApi } from '@backstage/core-plugin-api';
import { ResponseError } from '@backstage/errors';
import type {
  DriftException,
  EntityStatus,
  ExceptionAction,
  ExceptionRequest,
  JournalEntry,
  Page,
} from 'backstage-plugin-drift-common';
import type { DriftApi, JournalQuery } from './DriftApi';

export class DriftClient implements DriftApi {
  constructor(
    private readonly apis: { discoveryApi: DiscoveryApi; fetchApi: FetchApi },
  ) {}

  getEntityStatus(entityRef: string, signal?: AbortSignal) {
    const { kind, namespace, name } = parseEntityRef(entityRef);
    const path = [kind, namespace, name].map(encodeURIComponent).join('/');
    return this.send<EntityStatus>(`entities/${path}`, { signal });
  }

  getJournal({ entityRef, cursor, limit }: JournalQuery, signal?: AbortSignal) {
    const query = new URLSearchParams({ entityRef, limit: String(limit) });
    if (cursor) query.set('cursor', cursor);
    return this.send<Page<JournalEntry>>(`journal?${query}`, { signal });
  }

  requestException(request: ExceptionRequest) {
    return this.post<DriftException>('exceptions', request);
  }

  actOnException(id: string, action: ExceptionAction, comment?: string) {
    return this.post<DriftException>(
      `exceptions/${encodeURIComponent(id)}/${action}`,
      { comment },
    );
  }

  private post<Answer>(path: string, body: object) {
    return this.send<Answer>(path, {
      method: 'POST',
      headers: { 'Content-Type': 'application/json' },
      body: JSON.stringify(body),
    });
  }

  private async send<Answer>(path: string, init: RequestInit): Promise<Answer> {
    const baseUrl = await this.apis.discoveryApi.getBaseUrl('drift');
    const response = await this.apis.fetchApi.fetch(`${baseUrl}/${path}`, init);
    if (!response.ok) throw await ResponseError.fromResponse(response);
    return response.json();
  }
}
