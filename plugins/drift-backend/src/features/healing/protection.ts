import {
  type Manifest,
  controllerClaimOn,
  getString,
} from 'backstage-plugin-drift-engine';

// How people tell Helm, Argo CD and Flux that an object outlives its manifest.
const MARKS = {
  'helm.sh/resource-policy': /^\s*keep\s*$/i,
  'argocd.argoproj.io/sync-options': /(^|,)\s*Prune=(false|confirm)\s*(,|$)/,
  'kustomize.toolkit.fluxcd.io/prune': /^disabled$/i,
};

/** What on an extraneous object itself forbids pruning it. */
export function whyKept(live: Manifest): string | undefined {
  const [mark] =
    Object.entries(MARKS).find(([key, keeps]) =>
      ['annotations', 'labels'].some(field =>
        keeps.test(getString(live, 'metadata', field, key) ?? ''),
      ),
    ) ?? [];
  if (mark) return `It is marked to stay, by ${mark}`;
  const deployer = controllerClaimOn([live])?.tool;
  return deployer && `${deployer} deploys it now`;
}
