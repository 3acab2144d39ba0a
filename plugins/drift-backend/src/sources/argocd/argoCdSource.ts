import type { Config } from '@backstage/config';
import {
  ClusterError,
  type Json,
  SourceError,
  get,
  getString,
} from 'backstage-plugin-drift-engine';
import type { ClusterReader, DriftSource } from 'backstage-plugin-drift-node';
import { Shares, takeShare } from './Shares';
import { ARGO_ANNOTATIONS, matcherFor } from './annotations';
import { loadFromApi } from './api/managedResources';
import {
  type Application,
  inventoryOf,
  leadingRevision,
  namespaceOf,
  parseApplication,
} from './application';
import { describeDeployer } from './deployer';
import { resolveDestination } from './destination';
import { type ArgoSpec, findApplications } from './findApplications';
import { type Home, createHomes } from './homes';
import { readIgnoreRules, withIgnoreRules } from './ignore/ignoreRules';
import { renderApplication } from './render/renderApplication';
import { readArgoSettings } from './settings';

/** The Applications that an entity's `argocd/` annotations name. */
export function createArgoCdSource(config: Config): DriftSource<ArgoSpec> {
  const settings = readArgoSettings(config);
  const homesFor = createHomes(settings);
  const shares = new Shares(3 * settings.scanIntervalMs + 5_000);

  return {
    type: 'argocd',
    annotations: ARGO_ANNOTATIONS,
    findTargets: (entity, reader) =>
      findApplications(entity, {
        homes: homesFor(reader),
        settings,
        shares,
        clusterNames: reader.clusterNames,
      }),

    async load(target, context) {
      const { entityRef, name, namespace } = target.spec;
      const home = homesFor(context).find(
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

      const { desired, ...revision } = home.api
        ? await loadFromApi(app, home.api, context)
        : await renderApplication(app, context);
      const argoConfig = await readArgoConfig(app, home, context);
      const rules = readIgnoreRules(app, argoConfig);
      const whole = {
        ...desired,
        objects: withIgnoreRules(desired.objects, rules, target.namespace),
        deployed: inventoryOf(app),
        deployer: 'Argo CD' as const,
      };
      const share = shares.shareOf(target.name, entityRef);
      return {
        ...revision,
        desired: share ? await takeShare(whole, share, target, context) : whole,
        deployedRevision: leadingRevision(app, app.status.history?.at(-1)),
        deployer: describeDeployer(
          app,
          rules,
          settings.url ?? home.api?.url ?? getString(argoConfig, 'url'),
        ),
      };
    },
  };
}

/** The data of `argocd-cm`, if we may read it. */
async function readArgoConfig(
  app: Application,
  home: Home,
  reader: ClusterReader,
): Promise<Json | undefined> {
  const cluster = await home.clusterOf(app);
  if (!cluster) return undefined;
  const maps = await reader
    .listObjects({
      cluster,
      apiVersion: 'v1',
      kind: 'ConfigMap',
      namespace: app.status.controllerNamespace ?? app.metadata.namespace,
      namePrefix: 'argocd-cm',
    })
    .catch(error => {
      if (error instanceof ClusterError && error.status === 403) return [];
      throw error;
    });
  return get(
    maps?.find(({ metadata }) => metadata.name === 'argocd-cm'),
    'data',
  );
}
