import { waitFor } from 'drift-testbed';
import { chromium } from 'playwright-core';

export async function lookForDrift(
  url: string,
  screenshots: string,
): Promise<void> {
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM || undefined,
  });
  const page = await browser.newPage();
  await page.goto(url);
  await page.getByRole('button', { name: 'Enter' }).click();
  await page.getByRole('navigation').first().waitFor({ state: 'attached' });
  try {
    await waitFor(
      async () => {
        await page.goto(`${url}/catalog/default/component/web`);
        await page
          .getByRole('region', { name: 'Drift' })
          .getByText('OutOfSync')
          .first()
          .waitFor({ timeout: 10_000 });
      },
      { timeoutMs: 150_000 },
    );
    await page.screenshot({ path: `${screenshots}-card.png` });
    await page.getByRole('link', { name: 'View details' }).click();
    await page
      .getByRole('cell', { name: /summer/ })
      .first()
      .waitFor();
    await page
      .getByRole('button', { name: 'Keep for now', exact: true })
      .waitFor();
    await page.screenshot({ path: `${screenshots}-tab.png` });

    await page.goto(`${url}/catalog/default/group/guests`);
    await page
      .getByRole('region', { name: 'Drift of its services' })
      .getByRole('link', { name: 'View all' })
      .click();
    await page.getByRole('row', { name: /web.*OutOfSync/ }).waitFor();
    await page
      .getByRole('navigation', { name: 'sidebar nav' })
      .getByRole('link', { name: 'Drift' })
      .waitFor();
  } finally {
    await page.screenshot({ path: `${screenshots}-last.png` });
    await browser.close();
  }
}
