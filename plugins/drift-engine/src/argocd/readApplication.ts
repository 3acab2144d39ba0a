import { setTimeout } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { SourceError } from '../model/errors';
import { type Json, getString } from '../model/json';
import type { SourceAccess } from '../sources/deployment';
import { findDisagreement, hasComparedTheSame } from './agreement';
import type { ArgoApi } from './api/ArgoApi';
import { loadDeployedFromApi, loadFromApi } from './api/managedResources';
import type { Application, RenderedApplication } from './application';
import { withTrackingLabel } from './argoConfig';
import { deployedSourcesOf, withDeployedSources } from './deployment';
import { withExclusions } from './exclusions';
import {
  NeedsApi,
  readRevisions,
  renderApplication,
} from './render/renderApplication';

// A firewall may drop the portal's Git traffic, and the API's answer must not wait for minutes.
const LONGEST_WAIT_FOR_GIT_MS = 20_000;

/**
 * What one load of an Application leaves for the next.
 *
 * @public
 */
export interface ReadingMemory {
  /** Why Argo CD rendered it. It quotes no file. */
  leftToArgoCd?: string;
  /** It stands until Argo CD has compared what Drift renders, and agrees. */
  disagreement?: string;
}

/** @public */
export interface ReadingOptions {
  /** With it, Argo CD renders what Drift cannot. */
  api?: ArgoApi;
  /** The data of `argocd-cm`. */
  argoConfig?: Json;
  /** Renders the sources of the last sync in place of the present ones. */
  asDeployed?: boolean;
  /** The repositories open with other files than their newest. It is read the way that `memory` tells. */
  isVariant?: boolean;
  memory?: ReadingMemory;
}

class Disagreement extends SourceError {
  constructor(readonly difference: string) {
    super(
      `Argo CD renders other objects from the same revision: ${difference}. Configure argocd.appLocatorMethods, so that Drift can take its render.`,
    );
  }
}

/** Drift's own render where it can make one, since only that has commits, files to edit and a Secret's values. */
export async function readApplication(
  app: Application,
  access: SourceAccess,
  options: ReadingOptions,
): Promise<RenderedApplication> {
  const { api, asDeployed, isVariant, memory = {} } = options;
  if (asDeployed) {
    if (api && memory.leftToArgoCd)
      return loadDeployedFromApi(app, api, access);
    return renderDeployed(app, access, options);
  }
  if (isVariant) {
    if (memory.leftToArgoCd)
      throw new SourceError('Argo CD renders only what Git has now');
    return render(app, access, options);
  }
  if (!api) return renderAndConfirm(app, access, options);

  let reason = 'Drift cannot open a repository';
  try {
    await withinPatience(readRevisions(app, access));
    reason = "Drift's own render fails";
    const rendered = await renderAndConfirm(app, access, options);
    memory.leftToArgoCd = undefined;
    return rendered;
  } catch (error) {
    if (error instanceof NeedsApi) reason = `it has ${error.what}`;
    if (error instanceof Disagreement) reason = error.difference;
    memory.leftToArgoCd = reason;
    return loadFromApi(app, api, access);
  }
}

async function withinPatience(opening: Promise<unknown>): Promise<void> {
  const timer = new AbortController();
  const tooLate = async () => {
    await setTimeout(LONGEST_WAIT_FOR_GIT_MS, null, { signal: timer.signal });
    throw new SourceError('Git is too slow');
  };
  await Promise.race([opening, tooLate()]).finally(() => timer.abort());
}

async function render(
  app: Application,
  access: SourceAccess,
  { api, argoConfig }: ReadingOptions,
): Promise<RenderedApplication> {
  const settings = argoConfig ?? (await api?.readConfig());
  const { desired, revisions } = await renderApplication(app, access, {
    buildOptions: getString(settings, 'kustomize.buildOptions'),
    hasApi: Boolean(api),
  });
  const objects = withTrackingLabel(
    withExclusions(desired.objects, app, argoConfig),
    settings,
  );
  return { desired: { ...desired, objects }, revisions };
}

async function renderAndConfirm(
  app: Application,
  access: SourceAccess,
  options: ReadingOptions,
): Promise<RenderedApplication> {
  const { memory = {} } = options;
  const rendered = await render(app, access, options);
  if (hasComparedTheSame(app, rendered))
    memory.disagreement = findDisagreement(app, rendered.desired.objects);
  if (memory.disagreement) throw new Disagreement(memory.disagreement);
  return rendered;
}

async function renderDeployed(
  app: Application,
  access: SourceAccess,
  options: ReadingOptions,
): Promise<RenderedApplication> {
  const rendered = await render(withDeployedSources(app), access, options);
  if (
    !isDeepStrictEqual(
      rendered.revisions.map(({ revision }) => revision),
      deployedSourcesOf(app).map(({ targetRevision }) => targetRevision),
    )
  )
    throw new SourceError('A source does not open at its deployed revision');
  return rendered;
}
