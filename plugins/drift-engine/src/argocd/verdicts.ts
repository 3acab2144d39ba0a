import { groupOf } from '../model/manifest';
import type { DeclaredObject } from '../sources/desiredState';
import { type Application, namespaceOf } from './application';

/** Marks the objects that Argo CD finds OutOfSync, which counts where Drift cannot compare. */
export function withArgoVerdicts(
  objects: DeclaredObject[],
  app: Application,
): DeclaredObject[] {
  const differing = (app.status.resources ?? []).filter(
    ({ status }) => status === 'OutOfSync',
  );
  return objects.map(object => {
    const { manifest } = object;
    const declaredNamespace = manifest.metadata.namespace || namespaceOf(app);
    const differs = differing.some(
      ({ group = '', kind, namespace, name }) =>
        group === groupOf(manifest.apiVersion) &&
        kind === manifest.kind &&
        name === manifest.metadata.name &&
        (!namespace || namespace === declaredNamespace),
    );
    return differs
      ? { ...object, reportedAsDiffering: 'Argo CD reports it as OutOfSync' }
      : object;
  });
}
