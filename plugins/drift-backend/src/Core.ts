import type {
  AuthService,
  LifecycleService,
  LoggerService,
  RootConfigService,
  SchedulerService,
} from '@backstage/backend-plugin-api';
import type { ScmIntegrationRegistry } from '@backstage/integration';
import type { CatalogService } from '@backstage/plugin-catalog-node';
import type { CheckOptions } from 'backstage-plugin-drift-engine';
import type { Access } from './access/Access';
import type { Listings } from './access/Listings';
import type { ValueReaders } from './access/ValueReaders';
import type { Viewers } from './access/Viewers';
import type { Clusters } from './clusters/Clusters';
import type { Database } from './database/Database';
import type { Rulebook } from './exceptions/Rulebook';
import type { Fleet } from './fleet/Fleet';
import type { Callers } from './http/callers';
import type { Leases } from './replicas/Leases';
import type { Scanner } from './scanning/Scanner';
import type { Settings } from './settings';
import type { Snapshots } from './writes/Snapshots';
import type { Writer } from './writes/Writer';

/** What the plugin's features share. */
export interface Core {
  access: Access;
  auth: AuthService;
  callers: Callers;
  catalog: CatalogService;
  checkOptions: CheckOptions;
  clusters: Clusters;
  config: RootConfigService;
  database: Database;
  fleet: Fleet;
  hashKey: string;
  integrations: ScmIntegrationRegistry;
  leases: Leases;
  lifecycle: LifecycleService;
  listings: Listings;
  logger: LoggerService;
  rulebook: Rulebook;
  scanner: Scanner;
  scheduler: SchedulerService;
  settings: Settings;
  snapshots: Snapshots;
  values: ValueReaders;
  viewers: Viewers;
  writer: Writer;
}
