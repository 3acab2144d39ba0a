import { test as base } from '@playwright/test';
import { temporaryFolder } from 'drift-testbed';
import { rmSync } from 'node:fs';
import { START_TIMEOUT_MS, startDemo } from './demo';

export { expect } from '@playwright/test';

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
      const demo = {
        ...(await startDemo(state)),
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
