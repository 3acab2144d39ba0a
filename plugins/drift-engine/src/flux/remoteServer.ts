import { SourceError } from '../model/errors';
import { type Json, get, getList, getString } from '../model/json';
import type { Manifest } from '../model/manifest';
import { parseSettingsFile } from '../sources/settingsFile';
import { type FluxCluster, namespaceOf, titleOf } from './FluxCluster';

function serverIn(text: string | undefined): string | undefined {
  const config = parseSettingsFile(
    Buffer.from(text ?? ''),
    'The kubeconfig',
  ) as Json;
  const named = (section: string, name?: string) =>
    getList(config, `${section}s`).find(
      item => getString(item, 'name') === name,
    );
  const context = named('context', getString(config, 'current-context'));
  return getString(
    named('cluster', getString(context, 'context', 'cluster')),
    'cluster',
    'server',
  );
}

/**
 * The address of the API server that `spec.kubeConfig` names; undefined without one. Its credentials are not used.
 *
 * @public
 */
export async function readRemoteServer(
  object: Manifest,
  cluster: FluxCluster,
): Promise<string | undefined> {
  const kubeConfig = get(object, 'spec', 'kubeConfig');
  if (!kubeConfig) return undefined;
  const secret = getString(kubeConfig, 'secretRef', 'name');
  const data = await cluster.readData({
    kind: secret ? 'Secret' : 'ConfigMap',
    namespace: namespaceOf(object),
    name: secret ?? getString(kubeConfig, 'configMapRef', 'name') ?? '',
  });
  const key = getString(kubeConfig, 'secretRef', 'key');
  const server = secret
    ? serverIn(data?.get(key ?? 'value') ?? data?.get('value.yaml'))
    : data?.get('address');
  if (server) return server;
  throw new SourceError(
    `${titleOf(object)}: spec.kubeConfig names no server's address`,
  );
}
