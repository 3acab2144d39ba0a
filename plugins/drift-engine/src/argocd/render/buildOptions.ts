import { unsupported } from '../parse';

// Argo CD lays the cluster's version and APIs over the Helm flags.
const HARMLESS = /^--(load[-_]restrictor|reorder|enable-helm|helm-[a-z-]+)$/;

/** Refuses flags in `kustomize.buildOptions` that may change the objects. */
export function requireHarmlessBuildOptions(buildOptions: string): void {
  const flag = buildOptions
    .split(/\s+/)
    .filter(word => word.startsWith('-'))
    .map(word => word.split('=')[0])
    .find(name => !HARMLESS.test(name));
  if (flag)
    throw unsupported(
      'argocd-cm kustomize.buildOptions',
      `${flag} may change what kustomize builds`,
    );
}
