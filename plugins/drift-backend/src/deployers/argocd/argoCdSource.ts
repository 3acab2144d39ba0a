import type { Config } from '@backstage/config';
import { ScmIntegrations } from '@backstage/integration';
import {
  APPLICATION_TYPE,
  type ReadingMemory,
  SourceError,
  describeLastSync,
  loadApplication,
  parseApplication,
  readArgoConfig,
  summarizeApplication,
} from 'backstage-plugin-drift-engine';
import type { DriftSource } from 'backstage-plugin-drift-node';
import { readScopes } from '../../model/scopes/scopes';
import { Shares } from './Shares';
import { ARGO_ANNOTATIONS, matcherFor, readCluster } from './annotations';
import { resolveDestination } from './destination';
import { type ArgoSpec, findApplications } from './findApplications';
import { createHomes } from './homes';
import { readArgoSettings } from './settings';
import { takeShare } from './takeShare';
import { destinationsOf, vouchedBy } from './vouched';

/** The Applications that an entity's `argocd/` annotations name. */
export function createArgoCdSource(config: Config): DriftSource<ArgoSpec> {
  const settings = readArgoSettings(config);
  const scopes = readScopes(config);
  const integrations = ScmIntegrations.fromConfig(config);
  const homesFor = createHomes(settings);
  const shares = new Shares(3 * settings.scanIntervalMs + 5_000);
  // A target keeps its spec for as long as it lasts.
  const memories = new WeakMap<ArgoSpec, ReadingMemory>();

  return {
    type: 'argocd',
    annotations: ARGO_ANNOTATIONS,
    findTargets: (entity, reader) =>
      shares.searching(
        findApplications(entity, {
          homes: homesFor(reader, readCluster(entity)),
          settings,
          scopes,
          integrations,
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
      if (
        cluster !== target.cluster ||
        summarizeApplication(app).namespace !== target.namespace
      )
        throw new SourceError(
          "The Application's destination has changed; the next scan follows it",
        );

      const isServed = Boolean(
        home.api ?? settings.namespaces?.includes(namespace),
      );
      context.vouchFor(vouchedBy(app, object, isServed));
      const homeCluster = await home.clusterOf(app);
      const argoConfig = homeCluster
        ? await readArgoConfig(app, homeCluster, context)
        : undefined;
      const { asDeployed, isVariant } = target;
      const memory = memories.get(target.spec) ?? {};
      memories.set(target.spec, memory);
      const load = async () => {
        // An entity that may not read the Application's source or objects must get no share of them.
        for (const repository of summarizeApplication(app).repositories)
          context.authorize(repository);
        for (const destination of destinationsOf(app))
          await context.requireClaim(destination);
        return loadApplication(app, context, {
          api: home.api,
          argoConfig,
          asDeployed,
          isVariant,
          memory,
          url: settings.url,
        });
      };
      // That the scopes refuse an earlier source must not cost the entity its share.
      const { desired, deployer, ...loaded } = await (asDeployed
        ? load()
        : shares.loading(target.name, entityRef, load));
      const share = await shares.shareOf(
        target.name,
        entityRef,
        desired.objects
          .filter(({ excluded }) => !excluded)
          .map(({ manifest }) => manifest),
      );
      return {
        ...loaded,
        desired: share
          ? await takeShare(desired, share, target, context)
          : desired,
        deployer: {
          ...deployer,
          lastSync: describeLastSync(object, desired),
          resource: {
            ...APPLICATION_TYPE,
            namespace,
            name,
            cluster: homeCluster,
            instance: home.api?.name,
          },
          shared: share ? true : undefined,
        },
      };
    },
  };
}
