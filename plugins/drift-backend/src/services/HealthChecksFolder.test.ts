import { mockServices } from '@backstage/backend-test-utils';
import { temporaryFolder } from 'drift-testbed';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { HealthChecksFolder } from './HealthChecksFolder';

const folder = temporaryFolder();
afterAll(() => rmSync(folder, { recursive: true }));

it('says why it has no checks, and keeps the last that it could read', async () => {
  const path = join(folder, 'checks');
  const logger = mockServices.logger.mock();
  const checks = new HealthChecksFolder({ path }, undefined, logger);
  await checks.refresh();
  expect(checks.scripts.message).toBe(
    `Cannot read drift.health.checks: ${path} does not exist`,
  );

  mkdirSync(join(path, 'Service'), { recursive: true });
  writeFileSync(join(path, 'Service/health.lua'), 'return {}');
  await checks.refresh();
  rmSync(path, { recursive: true });
  await checks.refresh();
  expect(checks.scripts).toMatchObject([
    { kinds: 'Service', lua: 'return {}' },
  ]);
  expect(logger.warn).toHaveBeenCalledTimes(2);
});
