import { GitRepository, run } from 'drift-testbed';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './fixtures';

const tabOf = service => `/catalog/default/component/${service}/drift`;
const region = (page, name) => page.getByRole('region', { name, exact: true });
const button = (within, name) =>
  within.getByRole('button', { name, exact: true });
const findingOn = (page, name) =>
  page
    .getByRole('list', { name: 'Open changes' })
    .getByRole('listitem', { name });
const openTab = (page, name) => page.getByRole('tab', { name }).click();
const exceptionWith = (page, hasText) =>
  region(page, 'Exceptions').getByRole('listitem').filter({ hasText });
const entryWith = (page, hasText) =>
  region(page, 'Journal').getByRole('listitem').filter({ hasText }).first();

const kubectl = (demo, line) =>
  run('kubectl', [
    ...['--kubeconfig', demo.kubeconfigs.developer],
    ...['--cache-dir', join(demo.state, 'cluster/cache')],
    ...line.split(' '),
  ]);
const set = (demo, name, key, value) =>
  kubectl(
    demo,
    `-n ${name} patch configmap ${name} -p {"data":{"${key}":"${value}"}}`,
  );
const valueOf = (demo, name, key) =>
  kubectl(demo, `-n ${name} get configmap ${name} -o jsonpath={.data.${key}}`);

async function confirm(page, name) {
  await button(page.getByRole('dialog'), name).click();
  await expect(page.getByRole('dialog')).toHaveCount(0);
}

async function breakGlass(page, reason) {
  await button(page, 'Pause self-heal').click();
  await page.getByLabel('Reason').fill(reason);
  await page.getByRole('checkbox', { name: /Break glass/ }).check();
  await confirm(page, 'Pause now');
  return exceptionWith(page, reason);
}

/** Takes it from the open dialog, and gives the commit. */
async function commitPatch(demo, page, message) {
  const download = page.waitForEvent('download');
  await button(page, 'Download the patch').click();
  const repository = new GitRepository(demo.repo);
  await repository.git('apply', await (await download).path());
  const commit = await repository.commit({}, message);
  await confirm(page, 'Close');
  return commit;
}

test('keeps a hotfix in Git with a patch, and tells the auditor so', async ({
  demo,
  openAs,
}) => {
  const page = await openAs('developer', tabOf('web'));
  await set(demo, 'web', 'PAGE_SIZE', '48');
  await button(findingOn(page, /PAGE_SIZE/), 'Keep in Git').click();
  await expect(page.getByRole('dialog')).toContainText("+  PAGE_SIZE: '48'");
  const commit = await commitPatch(demo, page, 'Show 48 items on a page');

  await expect(findingOn(page, /PAGE_SIZE/)).toHaveCount(0);
  const row = page.getByRole('row', { name: /PAGE_SIZE/ });
  const story = new RegExp(
    `developer.*Nobody.*Kept in Git.*${commit.slice(0, 7)}`,
  );
  await expect(row).toContainText(story);

  await page.getByRole('link', { name: 'Filter and export' }).click();
  await page.getByRole('textbox', { name: 'Namespace' }).fill('web');
  await page.keyboard.press('Enter');
  await expect(page).toHaveURL(/changes\?entityRef=.*web&namespace=web/);
  await expect(row).toContainText(story);
  const download = page.waitForEvent('download');
  await button(page, 'Export CSV').click();
  const csv = readFileSync(await (await download).path(), 'utf8');
  expect(csv).toContain(commit);
  expect(csv).not.toContain('payments');

  await button(page, 'Report').click();
  await expect(page.getByRole('table', { name: 'Watched' })).toContainText(
    /web.*%/,
  );
  await page.emulateMedia({ media: 'print' });
  await expect(row).toBeVisible();
  await expect(page.getByRole('navigation')).toHaveCount(0);
  await expect(page.getByRole('button')).toHaveCount(0);
});

test('reverts after a preview, previews again after a change, and undoes it', async ({
  demo,
  openAs,
}) => {
  const page = await openAs('developer', tabOf('web'));
  const dialog = page.getByRole('dialog');
  await set(demo, 'web', 'THEME', 'summer');
  await button(findingOn(page, /THEME/), 'Revert').click();
  await expect(dialog).toContainText(
    /Update.*ConfigMap web\/web.*winter.*summer/,
  );

  await set(demo, 'web', 'THEME', 'spring');
  await button(dialog, 'Revert').click();
  await expect(dialog.getByRole('alert')).toContainText('changed');
  await expect(
    page.getByRole('cell', { name: /spring/, includeHidden: true }).first(),
  ).toBeAttached();
  await button(dialog, 'Preview again').click();
  await expect(dialog).toContainText('spring');
  await confirm(page, 'Revert');
  await expect(findingOn(page, /THEME/)).toHaveCount(0);
  expect(await valueOf(demo, 'web', 'THEME')).toBe('winter');

  await openTab(page, 'Journal');
  await button(entryWith(page, 'Reverted by developer'), 'Undo').click();
  await confirm(page, 'Undo');
  await expect(findingOn(page, /THEME/)).toContainText('spring');
});

test('creates a missing object, and deletes a stray one only once it is ticked', async ({
  demo,
  openAs,
}) => {
  const page = await openAs('team-lead', tabOf('web'));
  const dialog = page.getByRole('dialog');
  await kubectl(demo, '-n web delete service web');
  await kubectl(demo, '-n web create configmap stray');
  await button(findingOn(page, /ConfigMap stray/), 'Revert').click();
  await expect(button(dialog, 'Delete')).toBeDisabled();
  await dialog.getByLabel('Yes, delete ConfigMap web/stray').check();
  await confirm(page, 'Delete');

  await expect(findingOn(page, /ConfigMap stray/)).toHaveCount(0);
  await findingOn(page, /Service web/)
    .getByRole('checkbox')
    .check();
  await findingOn(page, /THEME/).getByRole('checkbox').check();
  await button(
    page.getByRole('group', { name: 'Selected changes' }),
    'Revert',
  ).click();
  await expect(dialog).toContainText(/Create.*Service web\/web/);
  await confirm(page, 'Revert');
  await expect(findingOn(page, /Service web|THEME/)).toHaveCount(0);
  const objects = await kubectl(demo, '-n web get services,configmaps -o name');
  expect(objects).toContain('service/web');
  expect(objects).not.toContain('stray');
});

test('reverts an edit past a waiting commit, which only Deploy rolls out', async ({
  demo,
  openAs,
}) => {
  const page = await openAs('developer', tabOf('web'));
  const dialog = page.getByRole('dialog');
  const finding = findingOn(page, /THEME/);
  const file = 'services/web/k8s/configmap.yaml';
  const repository = new GitRepository(demo.repo);
  const before = await repository.git('show', `HEAD:${file}`);
  await repository.commit(
    { [file]: `${before.replace('winter', 'autumn')}\n` },
    'Use the autumn theme',
  );
  const release = region(page, 'On its way');
  await expect(release).toContainText('Use the autumn theme');
  await expect(finding).toHaveCount(0);
  await set(demo, 'web', 'THEME', 'plain');
  await expect(finding).toContainText('plain');

  await button(finding, 'Revert').click();
  await expect(dialog).toContainText(/what was deployed.*winter.*plain/);
  await confirm(page, 'Revert');
  expect(await valueOf(demo, 'web', 'THEME')).toBe('winter');
  await expect(release).toContainText('THEME');
  await expect(finding).toHaveCount(0);

  await button(page, 'Deploy newest commit').click();
  await expect(dialog).toContainText(/This is a release.*autumn.*winter/);
  await confirm(page, 'Deploy');
  await expect(release).toHaveCount(0);
  expect(await valueOf(demo, 'web', 'THEME')).toBe('autumn');
  await openTab(page, 'Journal');
  await expect(entryWith(page, 'Deployed by developer')).toContainText('THEME');
});

test('heals the worker, but not once the hotfix is restored or writing is stopped', async ({
  demo,
  openAs,
}) => {
  const page = await openAs('developer', tabOf('worker'));
  const finding = findingOn(page, /QUEUE/);
  await set(demo, 'worker', 'QUEUE', 'first');
  const lost = page
    .getByRole('list', { name: 'Lost hotfixes' })
    .getByRole('listitem', { name: /developer set QUEUE to first/ });
  await expect(lost).toContainText('Drift undid this edit');
  expect(await valueOf(demo, 'worker', 'QUEUE')).toBe('orders');

  await button(lost, 'Restore').click();
  await page.getByLabel('Reason').fill('Draining another queue');
  await confirm(page, 'Break glass and restore');
  const pause = exceptionWith(page, 'Draining another queue');
  await expect(lost).toHaveCount(0);
  await expect(finding).toContainText('developer set QUEUE to first');
  await expect(finding).toContainText('Not healed: The target is paused');

  const admin = await openAs('platform-admin', '/drift');
  const throwSwitch = async label => {
    await button(admin, label).click();
    await admin.getByLabel('Reason').fill('Cluster upgrade');
    await confirm(admin, label);
  };
  await throwSwitch('Stop all writing');
  await button(pause, 'Revoke').click();
  await confirm(page, 'Revoke');
  await expect(finding).toContainText(
    /Not healed: .* stopped all writing: Cluster upgrade/,
  );
  expect(await valueOf(demo, 'worker', 'QUEUE')).toBe('first');

  await throwSwitch('Allow writing again');
  await expect(finding).toHaveCount(0);
  expect(await valueOf(demo, 'worker', 'QUEUE')).toBe('orders');
});

test('pushes a pause to Flux, withdraws it, and asks for a sync', async ({
  demo,
  openAs,
}) => {
  const page = await openAs('platform-admin', tabOf('mailer'));
  const read = path =>
    kubectl(
      demo,
      `-n flux-system get kustomization mailer -o jsonpath={${path}}`,
    );
  const pause = await breakGlass(page, 'Tracing bounces');
  await expect(pause).toContainText(
    'Kustomization flux-system/mailer is paused',
  );
  expect(await read('.spec.suspend')).toBe('true');
  await button(pause, 'Revoke').click();
  await confirm(page, 'Revoke');
  await expect.poll(() => read('.spec.suspend')).toBe('');

  await openTab(page, 'Set-up');
  await button(page, 'Sync with Flux').click();
  await expect(page.getByRole('dialog')).toContainText(
    /Would change \(1\).*LOG_LEVEL/,
  );
  await confirm(page, 'Ask Flux to sync');
  expect(await read('.metadata.annotations')).toContain('requestedAt');
  await openTab(page, 'Journal');
  await expect(entryWith(page, 'Sync requested')).toContainText(
    'platform-admin',
  );
});

test('breaks glass under Argo CD, adopts the hotfix into the values file, and ends the pause', async ({
  demo,
  openAs,
}) => {
  const page = await openAs('developer', tabOf('reviews'));
  const dialog = page.getByRole('dialog');
  const verdict = page.getByRole('status', { name: 'Sync and health' }).first();
  const image = 'registry.example.com/reviews:1.8.1';
  const live = () =>
    kubectl(
      demo,
      '-n reviews get deployment reviews -o jsonpath={.spec.replicas},{..image}',
    );
  const pause = await breakGlass(page, 'Reviews time out');
  await expect(pause).toContainText('Application argocd/reviews is paused');
  await expect(verdict).toContainText('Paused');

  await kubectl(demo, '-n reviews scale deployment/reviews --replicas=5');
  await kubectl(demo, `-n reviews set image deployment/reviews app=${image}`);
  await findingOn(page, /replicas/)
    .getByRole('checkbox')
    .check();
  await findingOn(page, /image/).getByRole('checkbox').check();
  await button(
    page.getByRole('group', { name: 'Selected changes' }),
    'Keep in Git',
  ).click();
  await expect(dialog).toContainText(
    /b\/services\/reviews\/production\.yaml.*\+ {2}replicaCount: 5.*\+ {4}tag: 1\.8\.1/s,
  );
  const commit = await commitPatch(demo, page, 'Keep the hotfix of reviews');
  await expect(verdict).toContainText(/^Synced.*Paused/);
  expect(await live()).toBe(`5,${image}`);

  await button(pause, 'Revoke').click();
  await confirm(page, 'Revoke');
  await expect
    .poll(
      () =>
        kubectl(
          demo,
          '-n argocd get application reviews -o jsonpath={.status.sync.status},{.status.sync.revisions[1]}',
        ),
      // Argo CD may have to poll Git first.
      { timeout: 60_000 },
    )
    .toBe(`Synced,${commit}`);
  await expect(verdict).not.toContainText('Paused');
  await expect(verdict).toContainText('Synced');
  expect(await live()).toBe(`5,${image}`);

  // Argo CD heals again, and none of this was drift of the root app.
  await kubectl(demo, '-n reviews scale deployment/reviews --replicas=1');
  await expect.poll(live).toBe(`5,${image}`);
  const { body } = await demo.api(
    'platform-admin',
    'journal?entityRef=component:default/apps',
  );
  expect(body.items.map(({ type }) => type)).not.toContain('finding.opened');
});

test('says that Argo CD leaves an added value alone', async ({ openAs }) => {
  const page = await openAs('platform-admin', tabOf('recommendations'));
  const exceptions = region(page, 'Exceptions');
  await button(exceptions, 'Approve').click();
  await confirm(page, 'Approve');
  await expect(exceptions).toContainText('Argo CD does not undo this');
});

test('says what is missing where no scope allows writing', async ({
  openAs,
}) => {
  const page = await openAs('outsider', tabOf('payments'));
  await expect(region(page, 'Changes')).toContainText(
    'Revert: No scope lets Drift write',
  );
  await button(page, 'Revert (not available)').first().click();
  await expect(page.getByRole('dialog')).toContainText(
    /No scope lets Drift write.*write: \{namespaces: \[payments\]\}/s,
  );
});
