import { parseEntityRef } from '@backstage/catalog-model';
import type { DiscoveryApi, FetchApi } from '@backstage/core-plugin-api';
import { ResponseError } from '@backstage/errors';
import {
  type Operation,
  driftOperations,
  ENTITY_PATH,
} from 'backstage-plugin-drift-common';
import type { DriftApi } from './DriftApi';
import { type QueryValues, queryString } from './queryString';

/** Gives the path with its parameters filled in, and the rest of the input. */
function fillPath(template: string, input: QueryValues): [string, QueryValues] {
  const { entityRef, ...others } = input;
  const rest: QueryValues = template.startsWith(ENTITY_PATH)
    ? { ...others, ...parseEntityRef(String(entityRef)) }
    : { ...input };
  const path = template.replace(/\{(\w+)\}/g, (_match, name: string) => {
    const value = encodeURIComponent(String(rest[name]));
    delete rest[name];
    return value;
  });
  return [path, rest];
}

export function createClient({
  discoveryApi,
  fetchApi,
}: {
  discoveryApi: DiscoveryApi;
  fetchApi: FetchApi;
}): DriftApi {
  const methodOf =
    ({ method, path: template, body, isFile }: Operation) =>
    async (input: QueryValues, signal?: AbortSignal) => {
      const [path, rest] = fillPath(template, input);
      const baseUrl = await discoveryApi.getBaseUrl('drift');
      const response = await fetchApi.fetch(
        baseUrl + path + (body ? '' : queryString(rest)),
        {
          method: method.toUpperCase(),
          signal,
          ...(body && {
            headers: { 'Content-Type': 'application/json' },
            body: JSON.stringify(rest),
          }),
        },
      );
      if (!response.ok) throw await ResponseError.fromResponse(response);
      return isFile ? response.blob() : response.json();
    };
  const methods = Object.entries<Operation>(driftOperations).map(
    ([id, operation]) => [id, methodOf(operation)],
  );
  return Object.fromEntries(methods);
}
