import { HIDDEN } from '../compare/mask';
import { type Json, get, getList, getString } from '../model/json';
import type { Secrets } from './Secrets';
import type { StateResource } from './state';

/**
 * A Kubernetes object, or a Helm release (kind `helm_release`), in a Terraform state.
 *
 * @public
 */
export interface ManagedObject {
  kind: string;
  namespace?: string;
  name: string;
}

// These manage some fields of an object that belongs to someone else.
const PATCHES = /^kubernetes_(labels|annotations|env|node_taint|.*_data)$/;

const IRREGULAR_KINDS = new Map([
  ['ApiService', 'APIService'],
  ['CsiDriver', 'CSIDriver'],
  ['Daemonset', 'DaemonSet'],
  ['DefaultServiceAccount', 'ServiceAccount'],
]);

function kindOf(type: string): string {
  const kind = type
    .replace(/^kubernetes|_v\d\w*$/g, '')
    .replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
  return IRREGULAR_KINDS.get(kind) ?? kind;
}

function kindAndMetadata(
  type: string,
  values: Json | undefined,
): [string | undefined, Json | undefined] {
  if (type === 'helm_release') return [type, values];
  if (type === 'kubernetes_manifest')
    return [
      getString(values, 'manifest', 'kind'),
      get(values, 'manifest', 'metadata'),
    ];
  return [kindOf(type), getList(values, 'metadata')[0]];
}

export function managedObjects(
  state: StateResource[],
  secrets: Secrets,
): ManagedObject[] {
  return state
    .filter(
      ({ type }) =>
        /^(kubernetes_|helm_release$)/.test(type) && !PATCHES.test(type),
    )
    .flatMap(({ type, values, sensitive }) => {
      const [kind, metadata] = kindAndMetadata(
        type,
        secrets.hide(values, sensitive),
      );
      const name = getString(metadata, 'name');
      const namespace = getString(metadata, 'namespace') || undefined;
      return kind && name && ![kind, namespace, name].includes(HIDDEN)
        ? { kind, namespace, name }
        : [];
    });
}
