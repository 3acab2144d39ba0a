export { assessHealth } from './assessHealth';
export { worstHealth } from './status';
export type { Health, HealthCheck, HealthStatus } from './status';
