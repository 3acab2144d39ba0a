import { canonicalText } from '../../model/json';
import {
  type Application,
  type ApplicationSource,
  instanceNameOf,
} from '../application';
import type { SourceOptions } from './options';

export type Expand = (text: string) => string;

/** Whether a source's options may name the revision, so that each commit renders differently. */
export const namesRevision = (options: SourceOptions) =>
  canonicalText(options).includes('ARGOCD_APP_REVISION');

/** Expands Argo CD's build variables as it does: an unknown one is empty, and `$$` is a dollar. */
export function buildEnvironment(
  app: Application,
  source: ApplicationSource,
  revision: string,
): Expand {
  const variables = new Map(
    Object.entries({
      $: '$',
      ARGOCD_APP_NAME: instanceNameOf(app),
      ARGOCD_APP_NAMESPACE: app.spec.destination.namespace,
      ARGOCD_APP_PROJECT_NAME: app.spec.project,
      ARGOCD_APP_REVISION: revision,
      ARGOCD_APP_REVISION_SHORT: revision.slice(0, 7),
      ARGOCD_APP_REVISION_SHORT_8: revision.slice(0, 8),
      ARGOCD_APP_SOURCE_PATH: source.path,
      ARGOCD_APP_SOURCE_REPO_URL: source.repoURL,
      ARGOCD_APP_SOURCE_TARGET_REVISION: source.targetRevision,
    }),
  );
  return text =>
    text.replace(
      /\$(?:\{([^{}]*)\}|([*#$@!?\d-]|\w+))/g,
      (_match, braced?: string, bare?: string) =>
        variables.get(braced ?? bare ?? '') ?? '',
    );
}
