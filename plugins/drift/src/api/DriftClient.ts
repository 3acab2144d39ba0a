import { parseEntityRef } from '@backstage/catalog-model';
import type { DiscoveryApi, FetchApi } from '@backstage/core-plugin-api';
import { ResponseError } from '@backstage/errors';
import type { DriftApi } from './DriftApi';
import { type QueryValues, queryString } from './queryString';

function entityPath(entityRef: string): string {
  const { kind, namespace, name } = parseEntityRef(entityRef);
  return `entities/${[kind, namespace, name].map(encodeURIComponent).join('/')}`;
}

const findingPath = (id: string) => `findings/${encodeURIComponent(id)}`;
const exceptionPath = (id: string) => `exceptions/${encodeURIComponent(id)}`;

export class DriftClient implements DriftApi {
  constructor(
    private readonly apis: { discoveryApi: DiscoveryApi; fetchApi: FetchApi },
  ) {}

  getViewer: DriftApi['getViewer'] = signal => this.get('viewer', signal);

  getEntityStatus: DriftApi['getEntityStatus'] = (entityRef, signal) =>
    this.get(entityPath(entityRef), signal);

  getResponsibilities: DriftApi['getResponsibilities'] = (entityRef, signal) =>
    this.get(`${entityPath(entityRef)}/responsibilities`, signal);

  refreshEntity: DriftApi['refreshEntity'] = async entityRef => {
    await this.send(`${entityPath(entityRef)}/refresh`, { method: 'POST' });
  };

  saveNote: DriftApi['saveNote'] = (findingId, text) =>
    this.write(`${findingPath(findingId)}/note`, { text }, { method: 'PUT' });

  getException: DriftApi['getException'] = (id, signal) =>
    this.get(exceptionPath(id), signal);

  getExceptions: DriftApi['getExceptions'] = this.reader('exceptions');

  getInboxCounts: DriftApi['getInboxCounts'] = signal =>
    this.get('exceptions/counts', signal);

  previewHandOver: DriftApi['previewHandOver'] = (rule, signal) =>
    this.write('exceptions/preview', rule, { signal });

  requestException: DriftApi['requestException'] = request =>
    this.write('exceptions', request);

  actOnException: DriftApi['actOnException'] = (id, action, comment) =>
    this.write(`${exceptionPath(id)}/${action}`, { comment });

  revertFinding: DriftApi['revertFinding'] = (id, request) =>
    this.write(`${findingPath(id)}/revert`, request);

  revertTarget: DriftApi['revertTarget'] = (entityRef, request) =>
    this.write(`${entityPath(entityRef)}/revert`, request);

  deployTarget: DriftApi['deployTarget'] = (entityRef, request) =>
    this.write(`${entityPath(entityRef)}/deploy`, request);

  undoWrite: DriftApi['undoWrite'] = async id => {
    await this.write(`writes/${encodeURIComponent(id)}/undo`, {});
  };

  syncTarget: DriftApi['syncTarget'] = (entityRef, request) =>
    this.write(`${entityPath(entityRef)}/sync`, request);

  adoptFinding: DriftApi['adoptFinding'] = (id, request) =>
    this.write(`${findingPath(id)}/adopt`, request);

  getWriteSwitch: DriftApi['getWriteSwitch'] = signal =>
    this.get('writes/switch', signal);

  setWriteSwitch: DriftApi['setWriteSwitch'] = (action, reason) =>
    this.write(`writes/${action}`, { reason });

  getJournal: DriftApi['getJournal'] = this.reader('journal');

  exportJournal: DriftApi['exportJournal'] = async (filter, format) =>
    (
      await this.send(`journal/export${queryString({ format, ...filter })}`)
    ).blob();

  redact: DriftApi['redact'] = redaction =>
    this.write('journal/redactions', redaction);

  getClaims: DriftApi['getClaims'] = this.reader('claims');

  decideClaim: DriftApi['decideClaim'] = (id, action, comment) =>
    this.write(`claims/${encodeURIComponent(id)}/${action}`, { comment });

  getFleet: DriftApi['getFleet'] = this.reader('fleet');

  getFacets: DriftApi['getFacets'] = signal => this.get('fleet/facets', signal);

  getHighlights: DriftApi['getHighlights'] = this.reader('fleet/highlights');

  getUnmanaged: DriftApi['getUnmanaged'] = this.reader('fleet/unmanaged');

  getCoverage: DriftApi['getCoverage'] = this.reader('fleet/coverage');

  getUnassigned: DriftApi['getUnassigned'] = this.reader('unassigned');

  private reader<Answer>(path: string) {
    return (query: QueryValues, signal?: AbortSignal) =>
      this.get<Answer>(path + queryString(query), signal);
  }

  private async get<Answer>(
    path: string,
    signal?: AbortSignal,
  ): Promise<Answer> {
    return (await this.send(path, { signal })).json();
  }

  private async write<Answer>(
    path: string,
    body: object,
    init?: RequestInit,
  ): Promise<Answer> {
    const response = await this.send(path, {
      method: 'POST',
      headers: { 'Content-Type': 'application/json' },
      body: JSON.stringify(body),
      ...init,
    });
    return response.json();
  }

  private async send(path: string, init?: RequestInit): Promise<Response> {
    const baseUrl = await this.apis.discoveryApi.getBaseUrl('drift');
    const response = await this.apis.fetchApi.fetch(`${baseUrl}/${path}`, init);
    if (!response.ok) throw await ResponseError.fromResponse(response);
    return response;
  }
}
