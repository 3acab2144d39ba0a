import {
  coreServices,
  createBackendPlugin,
} from '@backstage/backend-plugin-api';
import { metricsServiceRef } from '@backstage/backend-plugin-api/alpha';
import { catalogServiceRef } from '@backstage/plugin-catalog-node';
import { eventsServiceRef } from '@backstage/plugin-events-node';
import { notificationService } from '@backstage/plugin-notifications-node';
import { signalsServiceRef } from '@backstage/plugin-signals-node';
import { driftPermissions } from 'backstage-plugin-drift-common';
import type { HealthCheck } from 'backstage-plugin-drift-engine';
import {
  type DriftSource,
  driftHealthExtensionPoint,
  driftSourcesExtensionPoint,
} from 'backstage-plugin-drift-node';
import { startAdoption } from './adopt';
import { startAudit } from './audit';
import { startClaims } from './claims';
import { portalClustersServiceRef } from './clusters/kubernetesModule';
import { createCore } from './createCore';
import { startDeployers } from './deployers';
import { startExceptions } from './exceptions';
import { startFleet } from './fleet';
import { startHealing } from './healing';
import { startHistory } from './history';
import { startJournal } from './journal';
import { startMetrics } from './metrics';
import { startNotifications } from './notifications';
import { startRechecks, startRefresh } from './refresh';
import { startReports } from './reports';
import { startStatus } from './status';
import { startWrites } from './writes';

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
        auditor: coreServices.auditor,
        auth: coreServices.auth,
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
      },
      async init(services) {
        const { httpRouter } = services;
        services.permissionsRegistry.addPermissions(driftPermissions);
        const core = await createCore(services, { healthChecks, addedSources });

        httpRouter.use(await startStatus(core));
        httpRouter.use(await startExceptions(core));
        httpRouter.use(await startJournal(core));
        httpRouter.use(await startHistory(core));
        httpRouter.use(await startFleet(core));
        httpRouter.use(startReports(core));
        httpRouter.use(await startWrites(core));
        httpRouter.use(await startAdoption(core));
        httpRouter.use(await startDeployers(core));
        startHealing(core);
        httpRouter.use(await startAudit(core));
        const rechecks = await startRechecks(core, services.events);
        httpRouter.use(startRefresh(core, rechecks));
        httpRouter.use(startClaims(core, rechecks));
        await startNotifications(core, {
          events: services.events,
          notifications: services.notifications,
          onEntry: startMetrics(core, services.metrics),
        });

        // Local, because the watches live in this process.
        await core.scheduler.scheduleTask({
          id: 'scan',
          scope: 'local',
          frequency: { milliseconds: core.settings.scanIntervalMs },
          timeout: { minutes: 10 },
          fn: () => core.scanner.scan(),
        });
      },
    });
  },
});
