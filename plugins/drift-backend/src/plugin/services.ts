import { type ServiceRef, coreServices } from '@backstage/backend-plugin-api';
import { metricsServiceRef } from '@backstage/backend-plugin-api/alpha';
import { ScmIntegrations } from '@backstage/integration';
import { catalogServiceRef } from '@backstage/plugin-catalog-node';
import { eventsServiceRef } from '@backstage/plugin-events-node';
import { notificationService } from '@backstage/plugin-notifications-node';
import { signalsServiceRef } from '@backstage/plugin-signals-node';
import type { HealthCheck } from 'backstage-plugin-drift-engine';
import type { DriftSource } from 'backstage-plugin-drift-node';
import { Database } from '../database/Database';
import type { Deployers } from '../model/Deployers';
import { readConfiguredHosts } from '../model/scopes/hosts';
import { readSettings } from '../model/settings';
import { Access } from '../services/access/Access';
import { CallerRulesLoader } from '../services/access/CallerRulesLoader';
import { EntityAuthorizer } from '../services/access/EntityAuthorizer';
import { JournalReaders } from '../services/access/JournalReaders';
import { Listings } from '../services/access/Listings';
import { ValueReaders } from '../services/access/ValueReaders';
import { Viewers } from '../services/access/Viewers';
import { AuditFeeds } from '../services/AuditFeeds';
import { ChangePresenter } from '../services/ChangePresenter';
import { Claims } from '../services/Claims';
import { Clusters } from '../services/clusters/Clusters';
import { portalClustersServiceRef } from '../services/clusters/kubernetesModule';
import { Deployments } from '../services/Deployments';
import { Disguises } from '../services/Disguises';
import { Fleet } from '../services/Fleet';
import { Repositories } from '../services/git/Repositories';
import { HealthChecksFolder } from '../services/HealthChecksFolder';
import { Leases } from '../services/leases/Leases';
import { readPortalSecrets } from '../services/portalSecrets';
import { Snapshots } from '../services/writes/Snapshots';
import { Writer } from '../services/writes/Writer';
import { Namespaces } from '../watch/namespaces/Namespaces';
import { startRechecks } from '../watch/rechecks';
import { CheckBatches } from '../watch/recording/CheckBatches';
import { RecordingQueue } from '../watch/recording/RecordingQueue';
import { FreshTargets } from '../watch/repair/FreshTargets';
import { Scanner } from '../watch/Scanner';
import { createSources } from '../watch/sourceTiers';
import { Strays } from '../watch/strays/Strays';

export const backstageServices = {
  auditor: coreServices.auditor,
  auth: coreServices.auth,
  cache: coreServices.cache,
  catalog: catalogServiceRef,
  config: coreServices.rootConfig,
  databaseService: coreServices.database,
  events: eventsServiceRef,
  httpAuth: coreServices.httpAuth,
  httpRouter: coreServices.httpRouter,
  lifecycle: coreServices.lifecycle,
  logger: coreServices.logger,
  metrics: metricsServiceRef,
  notifications: notificationService,
  permissions: coreServices.permissions,
  permissionsRegistry: coreServices.permissionsRegistry,
  portalClusters: portalClustersServiceRef,
  scheduler: coreServices.scheduler,
  signals: signalsServiceRef,
  urlReader: coreServices.urlReader,
  userInfo: coreServices.userInfo,
};

type BackstageServices = {
  [
    Name in keyof typeof backstageServices
  ]: (typeof backstageServices)[Name] extends ServiceRef<infer Service>
    ? Service
    : never;
};

/** Known only in this folder. Everything below it names the few services that it uses. */
export type AllServices = Awaited<ReturnType<typeof createServices>>;

export async function createServices(
  backstage: BackstageServices,
  extensions: {
    deployers: Deployers;
    healthChecks: HealthCheck[];
    sources: DriftSource[];
  },
) {
  const { config, lifecycle, logger } = backstage;
  const settings = readSettings(config, extensions.deployers.kinds);
  const database = await Database.create(
    backstage.databaseService,
    await readPortalSecrets(config),
    logger,
  );
  const integrations = ScmIntegrations.fromConfig(config);
  const hashKey = settings.hashKey ?? database.hashKey;
  const { deployers, healthChecks } = extensions;
  const repositories = await Repositories.create(
    integrations,
    config.getOptionalString('backend.workingDirectory'),
    settings.sshKeys,
  );
  const checksFolder = new HealthChecksFolder(
    settings.healthChecks,
    repositories,
    logger,
  );
  const base = {
    ...backstage,
    database,
    deployers,
    hashKey,
    integrations,
    settings,
    access: new Access({ ...backstage, ...settings }),
    checkOptions: {
      settings: settings.comparison,
      hashKey,
      healthChecks,
      healthScripts: () => checksFolder.scripts,
    },
    clusters: new Clusters({
      config,
      logger,
      portal: backstage.portalClusters,
    }),
    disguises: new Disguises(database.knex),
    listings: new Listings({ ...backstage, database }),
    snapshots: new Snapshots(settings.snapshotKey),
  };

  const leases = new Leases(base);
  await leases.start();
  const fleet = new Fleet(database, settings);
  const deployments = new Deployments(database.knex, fleet);
  const namespaces = new Namespaces(base);
  const { scopes } = settings;
  const scanner = new Scanner({
    ...base,
    chartRepositories: settings.chartRepositories,
    claims: new Claims(database, integrations, settings.admins),
    deployments,
    isConfiguredHost: readConfiguredHosts(config, integrations),
    leases,
    namespaces,
    repositories,
    scopes,
    sources: createSources(integrations, extensions.sources),
    strays: new Strays({ ...base, leases, namespaces, scopes }),
    checkBatches: new CheckBatches(database),
    recordingQueue: new RecordingQueue(database.knex),
  });
  lifecycle.addShutdownHook(() => scanner.stop().finally(() => leases.stop()));

  const callerRules = new CallerRulesLoader(base);
  const values = new ValueReaders(base.access, database.knex, settings);
  return {
    ...base,
    leases,
    callerRules,
    checksFolder,
    repositories,
    scanner,
    sources: extensions.sources,
    auditFeeds: new AuditFeeds(backstage.cache),
    authorizer: new EntityAuthorizer(base.access, callerRules, database.knex),
    changePresenter: new ChangePresenter({ ...base, callerRules, values }),
    journalReaders: new JournalReaders(base),
    deployments,
    fleet,
    freshTargets: new FreshTargets(
      scanner,
      settings,
      base.checkOptions,
      base.disguises,
    ),
    rechecks: await startRechecks(
      { ...base, leases, scanner },
      backstage.events,
    ),
    values,
    viewers: new Viewers(base),
    writer: new Writer(base),
  };
}
