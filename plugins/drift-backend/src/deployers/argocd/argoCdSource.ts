import type { Config } from '@backstage/config';
import { SourceError, getString } from 'backstage-plugin-drift-engine';
import type { DriftSource } from 'backstage-plugin-drift-node';
import { readScopes } from '../../model/scopes/scopes';
import { Shares } from './Shares';
import { ARGO_ANNOTATIONS, matcherFor, readCluster } from './annotations';
import { loadDeployedFromApi, loadFromApi } from './api/managedResources';
import {
  APPLICATION_TYPE,
  inventoryOf,
  leadingRevision,
  namespaceOf,
  parseApplication,
} from './application';
import { readArgoConfig, withTrackingLabel } from './argoConfig';
import { describeDeployer, syncBehaviourOf } from './deployer';
import { lastDeploymentOf, withDeployedSources } from './deployment';
import { resolveDestination } from './destination';
import { withExclusions } from './exclusions';
import { type ArgoSpec, findApplications } from './findApplications';
import { createHomes } from './homes';
import { readIgnoreRules, withIgnoreRules } from './ignore/ignoreRules';
import { renderApplication } from './render/renderApplication';
import { readArgoSettings } from './settings';
import { takeShare } from './takeShare';
import { withArgoVerdicts } from './verdicts';
import { destinationsOf, vouchedBy } from './vouched';

/** The Applications that an entity's `argocd/` annotations name. */
export function createArgoCdSource(config: Config): DriftSource<ArgoSpec> {
  const settings = readArgoSettings(config);
  const scopes = readScopes(config);
  const homesFor = createHomes(settings);
  const shares = new Shares(3 * settings.scanIntervalMs + 5_000);

  return {
    type: 'argocd',
    annotations: ARGO_ANNOTATIONS,
    findTargets: (entity, reader) =>
      shares.searching(
        findApplications(entity, {
          homes: homesFor(reader, readCluster(entity)),
          settings,
          scopes,
          shares,
          clusterNames: reader.clusterNames,
        }),
      ),

    async load(target, context) {
      const { entityRef, name, namespace } = target.spec;
      const home = homesFor(context, target.spec.home).find(
        known => known.name === target.spec.home,
      );
      const object = (await home?.list({ name, namespace }))?.find(
        matcherFor({ name, namespace }),
      );
      if (!home || !object)
        throw new SourceError(
          `Application ${namespace}/${name} no longer exists`,
        );
      const app = parseApplication(object);
      const cluster = await resolveDestination(
        app,
        home,
        settings,
        context.clusterNames,
      );
      if (cluster !== target.cluster || namespaceOf(app) !== target.namespace)
        throw new SourceError(
          "The Application's destination has changed; the next scan follows it",
        );

      context.vouchFor(vouchedBy(app, object));
      const argoConfig = await readArgoConfig(app, home, context);
      const { asDeployed } = target;
      const render = async () => {
        // An entity that may not read the Application's objects must get no share of them.
        for (const destination of destinationsOf(app))
          await context.requireClaim(destination);
        if (home.api)
          return asDeployed
            ? loadDeployedFromApi(app, home.api, context)
            : loadFromApi(app, home.api, context);
        return renderApplication(
          asDeployed ? withDeployedSources(app) : app,
          context,
          getString(argoConfig, 'kustomize.buildOptions'),
        );
      };
      // That the scopes refuse an earlier source must not cost the entity its share.
      const { desired, ...revision } = await (asDeployed
        ? render()
        : shares.loading(target.name, entityRef, render));
      const rules = readIgnoreRules(app, argoConfig);
      const ruled = withIgnoreRules(desired.objects, rules, target.namespace);
      // What the API gives has been through these settings.
      const objects = home.api
        ? ruled
        : withTrackingLabel(withExclusions(ruled, app, argoConfig), argoConfig);
      const whole = {
        ...desired,
        objects: asDeployed ? objects : withArgoVerdicts(objects, app),
        deployed: inventoryOf(app),
        deployer: 'Argo CD' as const,
      };
      const share = await shares.shareOf(
        target.name,
        entityRef,
        objects
          .filter(({ excluded }) => !excluded)
          .map(({ manifest }) => manifest),
      );
      return {
        ...revision,
        desired: share ? await takeShare(whole, share, target, context) : whole,
        deployedRevision: leadingRevision(app, lastDeploymentOf(app)),
        syncBehaviour: syncBehaviourOf(app, rules),
        deployer: {
          ...describeDeployer(
            app,
            rules,
            settings.url ?? home.api?.url ?? getString(argoConfig, 'url'),
          ),
          resource: {
            ...APPLICATION_TYPE,
            namespace,
            name,
            cluster: await home.clusterOf(app),
            instance: home.api?.name,
          },
          shared: share ? true : undefined,
        },
      };
    },
  };
}
