import { GitRepository, run } from 'drift-testbed';
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from './fixtures';

test.describe.configure({ mode: 'serial' });

const TEAM = 'team="group:default/billing"';
const FIELD = 'metadata.labels.audited';

const label = (demo, change) =>
  run('kubectl', [
    ...['--kubeconfig', demo.kubeconfigs['platform-admin']],
    ...['--cache-dir', join(demo.state, 'cluster/cache')],
    ...['-n', 'invoices', 'label', 'deployment/invoices', change],
  ]);

const scrape = async demo => (await fetch(`${demo.url}/metrics`)).text();

/** The sum of the series of a metric that have all the labels. */
async function metric(demo, name, ...labels) {
  return (await scrape(demo))
    .split('\n')
    .filter(line => line.startsWith(`${name}{`))
    .filter(line => labels.every(pair => line.includes(pair)))
    .reduce((sum, line) => sum + Number(line.split('} ')[1].split(' ')[0]), 0);
}

test("an edit shows its author on the tab and in the owner's notifications", async ({
  demo,
  openAs,
}) => {
  const page = await openAs(
    'outsider',
    '/catalog/default/component/invoices/drift',
  );
  await label(demo, 'audited=yes');
  const change = page.getByRole('listitem', {
    name: 'platform-admin set label audited to yes',
  });
  await expect(
    change.getByRole('link', { name: 'platform-admin' }),
  ).toHaveAttribute('href', '/catalog/default/user/platform-admin');

  await page.getByRole('link', { name: /Notifications/ }).click();
  await expect(
    page.getByText(
      `${FIELD} of Deployment invoices/invoices was added by platform-admin.`,
    ),
  ).toBeVisible({ timeout: 60_000 });
});

test('the metrics follow a finding to its end', async ({ demo }) => {
  const added = () =>
    metric(demo, 'drift_findings', TEAM, 'type="added"', 'cause="live-edit"');
  const resolved = () =>
    metric(
      demo,
      'drift_time_to_resolve_seconds_count',
      TEAM,
      'resolution="undone"',
    );
  const before = { added: await added(), resolved: await resolved() };
  expect(before.added).toBeGreaterThan(0);

  await label(demo, 'audited-');
  await expect.poll(added).toBe(before.added - 1);
  await expect.poll(resolved).toBe(before.resolved + 1);
  for (const [name, ...labels] of [
    ['drift_oldest_finding_age_seconds', TEAM],
    ['drift_targets', 'cluster="demo"', 'sync="Synced"'],
    ['drift_checks_total', 'cluster="demo"'],
    ['drift_exceptions'],
  ])
    expect(await metric(demo, name, ...labels), name).toBeGreaterThan(0);
});

test('a check that fails is counted', async ({ demo }) => {
  const repository = new GitRepository(demo.repo);
  const file = 'services/invoices/k8s/deployment.yaml';
  const good = readFileSync(join(demo.repo, file), 'utf8');
  const failures = () =>
    metric(demo, 'drift_check_failures_total', 'reason="source"');
  const sync = async () =>
    (await demo.api('outsider', 'entities/component/default/invoices')).body
      .sync;
  const before = { failures: await failures(), sync: await sync() };
  await repository.commit({ [file]: 'kind: [' });
  await expect.poll(failures).toBeGreaterThan(before.failures);
  expect(await sync()).toBe('Unknown');
  await repository.commit({ [file]: good });
  await expect.poll(sync).toBe(before.sync);
});

test('the alert rules name only metrics that the portal serves', async ({
  demo,
}) => {
  const rules = readFileSync(
    resolve(__dirname, '../../deploy/prometheus-rules.yaml'),
    'utf8',
  );
  const names = rules.match(/\bdrift_\w+/g);
  expect(names.length).toBeGreaterThan(0);
  const text = await scrape(demo);
  for (const name of names) expect(text).toContain(`\n${name}{`);
});
