import type {
  AuditorService,
  DatabaseService,
  HttpAuthService,
  PermissionsRegistryService,
  PermissionsService,
  UrlReaderService,
  UserInfoService,
} from '@backstage/backend-plugin-api';
import { ScmIntegrations } from '@backstage/integration';
import type { SignalsService } from '@backstage/plugin-signals-node';
import type { HealthCheck } from 'backstage-plugin-drift-engine';
import type { DriftSource } from 'backstage-plugin-drift-node';
import { Access } from './access/Access';
import { Listings } from './access/Listings';
import { ValueReaders } from './access/ValueReaders';
import { Viewers } from './access/Viewers';
import { Claims } from './claims/Claims';
import { Clusters } from './clusters/Clusters';
import type { CredentialServices } from './clusters/portalCredentials';
import type { Core } from './Core';
import { Database } from './database/Database';
import { clearUnassigned } from './database/unassigned';
import { Rulebook } from './exceptions/Rulebook';
import { Fleet } from './fleet/Fleet';
import { Repositories } from './git/Repositories';
import { Callers } from './http/callers';
import { Namespaces } from './namespaces/Namespaces';
import { readPortalSecrets } from './portalSecrets';
import { Leases } from './replicas/Leases';
import { Confirmations } from './scanning/Confirmations';
import { Scanner } from './scanning/Scanner';
import { readSettings } from './settings';
import { createSources } from './sources/createSources';
import { readConfiguredHosts } from './targets/hosts';
import { Snapshots } from './writes/Snapshots';
import { Writer } from './writes/Writer';

type Services = Pick<
  Core,
  'auth' | 'catalog' | 'config' | 'lifecycle' | 'logger' | 'scheduler'
> & {
  auditor: AuditorService;
  databaseService: DatabaseService;
  httpAuth: HttpAuthService;
  permissions: PermissionsService;
  permissionsRegistry: PermissionsRegistryService;
  portalClusters: CredentialServices['portal'];
  signals: SignalsService;
  urlReader: UrlReaderService;
  userInfo: UserInfoService;
};

export async function createCore(
  services: Services,
  extensions: { healthChecks: HealthCheck[]; addedSources: DriftSource[] },
): Promise<Core> {
  const { auth, catalog, config, lifecycle, logger, scheduler } = services;
  const settings = readSettings(config);
  const database = await Database.create(
    services.databaseService,
    await readPortalSecrets(config),
    logger,
  );
  const hashKey = settings.hashKey ?? database.hashKey;
  const integrations = ScmIntegrations.fromConfig(config);
  const shared = {
    auth,
    catalog,
    config,
    database,
    integrations,
    logger,
    settings,
    access: new Access({ ...services, ...settings }),
    clusters: new Clusters({ config, logger, portal: services.portalClusters }),
    listings: new Listings({ auth, catalog, database }),
  };

  const { healthChecks, addedSources } = extensions;
  const checkOptions = { settings: settings.comparison, hashKey, healthChecks };
  const leases = new Leases(shared);
  await leases.start();
  if (!leases.hasPeers) await clearUnassigned(database.knex);
  const scanner = new Scanner({
    ...shared,
    checkOptions,
    repositories: await Repositories.create(
      integrations,
      config.getOptionalString('backend.workingDirectory'),
    ),
    chartRepositories: settings.chartRepositories,
    claims: new Claims(database),
    isConfiguredHost: readConfiguredHosts(config, integrations),
    confirmations: new Confirmations(database),
    leases,
    namespaces: new Namespaces({ ...shared, checkOptions }),
    scopes: settings.scopes,
    sources: createSources(shared, addedSources),
    urlReader: services.urlReader,
  });
  lifecycle.addShutdownHook(() => scanner.stop().finally(() => leases.stop()));

  const snapshots = new Snapshots(settings.snapshotKey);
  return {
    ...shared,
    checkOptions,
    snapshots,
    writer: new Writer({ ...shared, snapshots }),
    hashKey,
    leases,
    lifecycle,
    scanner,
    scheduler,
    callers: new Callers(services),
    fleet: new Fleet(database, settings),
    rulebook: new Rulebook({ ...services, ...shared }),
    values: new ValueReaders(shared.access, database.knex, settings.policies),
    viewers: new Viewers({ ...services, database }),
  };
}
