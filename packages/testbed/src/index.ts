export { startControlPlane, type ControlPlane } from './controlPlane';
export { GitRepository } from './gitRepository';
export { startGitServer, type GitServer } from './gitServer';
export { freePorts } from './ports';
export { Daemon, run } from './processes';
export { temporaryFolder } from './temporaryFolder';
export { waitFor } from './waitFor';
export { startPostgres, type Postgres } from './postgres';
export { startChartServer, type ChartServer } from './chartServer';
