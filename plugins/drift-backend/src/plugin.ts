import {
  coreServices,
  createBackendPlugin,
} from '@backstage/backend-plugin-api';
import { ScmIntegrations } from '@backstage/integration';
import { catalogServiceRef } from '@backstage/plugin-catalog-node';
import { signalsServiceRef } from '@backstage/plugin-signals-node';
import {
  driftPermissions,
  driftSignalChannel,
} from 'backstage-plugin-drift-common';
import { type HealthCheck, messageOf } from 'backstage-plugin-drift-engine';
import {
  type DriftSource,
  driftHealthExtensionPoint,
  driftSourcesExtensionPoint,
} from 'backstage-plugin-drift-node';
import { Access } from './access/Access';
import { Clusters } from './clusters/Clusters';
import { portalClustersServiceRef } from './clusters/kubernetesModule';
import { Database } from './database/Database';
import { loadHashKey } from './database/hashKey';
import { clearUnassigned } from './database/unassigned';
import { ExceptionService } from './exceptions/ExceptionService';
import { expireAllDue } from './exceptions/closing';
import { Repositories } from './git/Repositories';
import { JournalService } from './journal/JournalService';
import { Namespaces } from './namespaces/Namespaces';
import { ReportService } from './reports/ReportService';
import { createRouter } from './router';
import { Scanner } from './scanning/Scanner';
import { readSettings } from './settings';
import { createSources } from './sources/createSources';
import { StatusService } from './status/StatusService';

export const driftPlugin = createBackendPlugin({
  pluginId: 'drift',
  register(env) {
    const healthChecks: HealthCheck[] = [];
    env.registerExtensionPoint(driftHealthExtensionPoint, {
      addHealthCheck: check => void healthChecks.push(check),
    });

    const addedSources: DriftSource[] = [];
    env.registerExtensionPoint(driftSourcesExtensionPoint, {
      addSource: source => void addedSources.push(source),
    });

    env.registerInit({
      deps: {
        auth: coreServices.auth,
        catalog: catalogServiceRef,
        config: coreServices.rootConfig,
        databaseService: coreServices.database,
        httpAuth: coreServices.httpAuth,
        httpRouter: coreServices.httpRouter,
        lifecycle: coreServices.lifecycle,
        logger: coreServices.logger,
        permissions: coreServices.permissions,
        permissionsRegistry: coreServices.permissionsRegistry,
        portalClusters: portalClustersServiceRef,
        scheduler: coreServices.scheduler,
        signals: signalsServiceRef,
        urlReader: coreServices.urlReader,
        userInfo: coreServices.userInfo,
      },
      async init(services) {
        const { auth, catalog, config, logger, scheduler } = services;
        const settings = readSettings(config);
        const database = await Database.create(
          services.databaseService,
          entityRef => {
            services.signals
              .publish({
                recipients: { type: 'broadcast' },
                channel: driftSignalChannel(entityRef),
                message: {},
              })
              .catch(error =>
                logger.warn(
                  `Could not signal a change of ${entityRef}: ${messageOf(error)}`,
                ),
              );
          },
        );

        const hashKey = settings.hashKey ?? (await loadHashKey(database.knex));
        const access = new Access({ ...services, admins: settings.admins });
        services.permissionsRegistry.addPermissions(driftPermissions);
        services.httpRouter.use(
          createRouter({
            httpAuth: services.httpAuth,
            status: new StatusService(database, access, settings),
            exceptions: new ExceptionService(database, access, settings),
            journal: new JournalService(database, access),
            reports: new ReportService(database, access, {
              ...settings,
              hashKey,
            }),
          }),
        );

        const integrations = ScmIntegrations.fromConfig(config);
        const repositories = await Repositories.create(
          integrations,
          config.getOptionalString('backend.workingDirectory'),
        );
        const shared = {
          database,
          logger,
          clusters: new Clusters({
            config,
            logger,
            portal: services.portalClusters,
          }),
          checkOptions: {
            settings: settings.comparison,
            hashKey,
            healthChecks,
          },
        };
        await clearUnassigned(database.knex);
        const scanner = new Scanner({
          ...shared,
          auth,
          catalog,
          integrations,
          repositories,
          chartRepositories: settings.chartRepositories,
          namespaces: new Namespaces(shared),
          scopes: settings.scopes,
          sources: createSources({ config, integrations }, addedSources),
          urlReader: services.urlReader,
        });
        services.lifecycle.addShutdownHook(() => scanner.stop());

        // Local, because the watches live in this process.
        await scheduler.scheduleTask({
          id: 'scan',
          scope: 'local',
          frequency: { milliseconds: settings.scanIntervalMs },
          timeout: { minutes: 10 },
          fn: () => scanner.scan(),
        });
        await scheduler.scheduleTask({
          id: 'expire-exceptions',
          frequency: { seconds: 10 },
          timeout: { minutes: 1 },
          fn: () => expireAllDue(database),
        });
      },
    });
  },
});
