import { type Json, getString } from '../model/json';
import type { LoadedDeployment, SourceAccess } from '../sources/deployment';
import type { ArgoApi } from './api/ArgoApi';
import { loadDeployedFromApi, loadFromApi } from './api/managedResources';
import {
  type Application,
  inventoryOf,
  leadingRevision,
  namespaceOf,
} from './application';
import { withTrackingLabel } from './argoConfig';
import { describeDeployer, syncBehaviourOf } from './argoStatus';
import { lastDeploymentOf, withDeployedSources } from './deployment';
import { withExclusions } from './exclusions';
import { readIgnoreRules, withIgnoreRules } from './ignore/ignoreRules';
import { renderApplication } from './render/renderApplication';
import { withArgoVerdicts } from './verdicts';

/** @public */
export interface ApplicationOptions {
  /** With it, Argo CD renders the sources; without it, Drift does. */
  api?: ArgoApi;
  /** The data of `argocd-cm`. */
  argoConfig?: Json;
  /** Renders the sources of the last sync in place of the present ones. */
  asDeployed?: boolean;
  /** Argo CD's address for links, where it differs from that of the API or of `argocd-cm`. */
  url?: string;
}

/**
 * The objects that an Application declares, under Argo CD's ignore rules and exclusions.
 *
 * @public
 */
export async function loadApplication(
  app: Application,
  access: SourceAccess,
  options: ApplicationOptions = {},
): Promise<LoadedDeployment> {
  const { api, argoConfig, asDeployed, url } = options;
  const { desired, ...revision } = await render(app, access, options);
  const rules = readIgnoreRules(app, argoConfig);
  const ruled = withIgnoreRules(desired.objects, rules, namespaceOf(app));
  // What the API gives has been through these settings.
  const objects = api
    ? ruled
    : withTrackingLabel(withExclusions(ruled, app, argoConfig), argoConfig);
  return {
    ...revision,
    desired: {
      ...desired,
      objects: asDeployed ? objects : withArgoVerdicts(objects, app),
      deployed: inventoryOf(app),
      deployer: 'Argo CD',
    },
    deployedRevision: leadingRevision(app, lastDeploymentOf(app)),
    syncBehaviour: syncBehaviourOf(app, rules),
    deployer: describeDeployer(
      app,
      rules,
      url ?? api?.url ?? getString(argoConfig, 'url'),
    ),
  };
}

function render(
  app: Application,
  access: SourceAccess,
  { api, argoConfig, asDeployed }: ApplicationOptions,
) {
  if (api)
    return asDeployed
      ? loadDeployedFromApi(app, api, access)
      : loadFromApi(app, api, access);
  return renderApplication(
    asDeployed ? withDeployedSources(app) : app,
    access,
    getString(argoConfig, 'kustomize.buildOptions'),
  );
}
