import { test as base } from '@playwright/test';
import { temporaryFolder } from 'drift-testbed';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { START_TIMEOUT_MS, startDemo } from './demo';

export { expect } from '@playwright/test';

/** The demo starts with `--fresh`, on an earlier run's file in each of these. */
export const STATE_FOLDERS = ['cluster', 'repo', 'database', 'terraform'];

/**
 * All spec files share one running demo, in the order of their names: 1-story needs it
 * untouched, and restart ends it.
 */
export const test = base.extend({
  demo: [
    // Playwright reads a fixture's dependencies from this pattern.
    // eslint-disable-next-line no-empty-pattern
    async ({}, provide) => {
      const state = temporaryFolder();
      writeFileSync(join(state, 'seeded'), '');
      for (const folder of STATE_FOLDERS) {
        mkdirSync(join(state, folder));
        writeFileSync(join(state, folder, 'earlier-run'), '');
      }
      const demo = {
        ...(await startDemo(state, '--fresh')),
        state,
        /** Starts it again on the same state. The caller has stopped it. */
        async start(...args) {
          Object.assign(demo, await startDemo(state, ...args));
        },
      };
      await provide(demo);
      await demo.stop();
      rmSync(state, { recursive: true, force: true });
    },
    { scope: 'worker', timeout: START_TIMEOUT_MS },
  ],

  /** Opens a path in a new page, signed in as that user. */
  async openAs({ context, demo }, provide) {
    await provide(async (user, path = '/') => {
      const page = await context.newPage();
      await page.goto(demo.url + path);
      await page.getByRole('button', { name: user, exact: true }).click();
      // Leaving the page any sooner would cancel the sign-in.
      await page.waitForFunction(() =>
        sessionStorage.getItem('drift-demo-user'),
      );
      return page;
    });
  },
});
