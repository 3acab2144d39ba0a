import { run } from 'drift-testbed';
import { readFileSync } from 'node:fs';
import { expect, test } from './fixtures';

const tabOf = service => `/catalog/default/component/${service}/drift`;
const region = (page, name) => page.getByRole('region', { name, exact: true });
const verdictOn = page => page.getByRole('status', { name: 'Sync and health' });
const itemWith = (page, hasText) =>
  region(page, 'Exceptions').getByRole('listitem').filter({ hasText });

async function act(page, text, name) {
  await itemWith(page, text).getByRole('button', { name }).click();
  await confirm(page, name);
}

async function confirm(page, name) {
  await page.getByRole('dialog').getByRole('button', { name }).click();
  await expect(page.getByRole('dialog')).toHaveCount(0);
}

test('opens with exceptions of each kind, in several states', async ({
  demo,
}) => {
  const found = {};
  for (const service of [
    'checkout',
    'search',
    'recommendations',
    'payments',
    'gateway',
  ]) {
    const { body } = await demo.api(
      'developer',
      `exceptions?entityRef=component:default/${service}`,
    );
    found[service] = body.items
      .map(({ kind, state }) => `${kind} ${state}`)
      .sort();
  }
  expect(found).toEqual({
    checkout: [
      'accept-value approved',
      'accept-value resolved',
      'hand-over approved',
    ],
    search: ['accept-value pending'],
    recommendations: ['accept-value pending', 'accept-value rejected'],
    payments: ['accept-value resolved', 'pause approved'],
    gateway: ['accept-value withdrawn'],
  });
});

test('accepts two values at once, approved in the inbox, then renews them', async ({
  openAs,
}) => {
  const owner = await openAs('outsider', tabOf('payments'));
  await owner.getByRole('checkbox', { name: 'Select all' }).check();
  await owner
    .getByRole('group', { name: 'Selected changes' })
    .getByRole('button', { name: 'Keep for now' })
    .click();
  await owner.getByLabel('Reason').fill('=The hotfix stays');
  await owner
    .getByLabel('Ticket link')
    .fill('https://tickets.example.com/PAY-1');
  for (const secret of await owner
    .getByRole('dialog')
    .getByRole('checkbox', { name: /Secret/ })
    .all())
    await secret.uncheck();
  await confirm(owner, 'Send request');

  const admin = await openAs('platform-admin', '/drift/approvals');
  const request = itemWith(admin, 'The hotfix stays');
  await expect(request).toContainText('Requested by outsider');
  await expect(request).toContainText('0 of 1 approval');
  await expect(request.getByRole('table')).toContainText([
    /4\.2\.1-hotfix|1Gi/,
    /4\.2\.1-hotfix|1Gi/,
  ]);
  await expect(request.getByRole('link', { name: /PAY-1/ })).toHaveAttribute(
    'href',
    'https://tickets.example.com/PAY-1',
  );
  await act(admin, 'The hotfix stays', 'Approve');
  await expect(request).toHaveCount(0);
  await expect(itemWith(owner, 'The hotfix stays')).toContainText(
    /In force.*2 findings/,
  );

  await owner.goto(new URL('/drift/approvals?view=ending', owner.url()).href);
  await itemWith(owner, 'The hotfix stays')
    .getByRole('button', { name: 'Renew' })
    .click();
  await owner.getByLabel('Reason').fill('The release slipped');
  await confirm(owner, 'Send request');
  await expect(itemWith(admin, 'The release slipped')).toContainText('Renewal');
  await act(admin, 'The release slipped', 'Approve');

  await owner.goto(new URL(tabOf('payments'), owner.url()).href);
  await expect(itemWith(owner, 'The release slipped')).toContainText(
    'In force',
  );
  await owner.getByRole('button', { name: 'Past exceptions' }).click();
  await expect(itemWith(owner, 'The hotfix stays')).toContainText(
    'Replaced by a later approval',
  );
});

test('hands a field to a controller, whose later writes stay covered', async ({
  demo,
  openAs,
}) => {
  const setMemory = (manager, memory) =>
    run('kubectl', [
      `--kubeconfig=${demo.kubeconfig}`,
      `--cache-dir=${demo.state}/cache`,
      '--namespace=invoices',
      'set',
      'resources',
      'deployment/invoices',
      `--limits=memory=${memory}`,
      `--field-manager=${manager}`,
    ]);
  await setMemory('sizing-operator', '300Mi');
  const owner = await openAs('outsider', tabOf('invoices'));
  await region(owner, 'Changes')
    .getByRole('button', { name: 'Details' })
    .click();
  await region(owner, 'Changes')
    .getByRole('button', { name: 'Hand over' })
    .click();
  const form = owner.getByRole('dialog');
  await expect(form).toContainText('It would cover 1 finding now');
  await form.getByLabel('Path').fill('');
  await expect(form).toContainText('needs an admin’s approval');
  await form.getByLabel('Controller').fill('kubectl-edit');
  await expect(form.getByRole('alert')).toContainText(
    /The controller .* kubectl-edit is a tool/,
  );
  await form.getByLabel('Controller').fill('siz');
  await owner.getByRole('option', { name: 'sizing-operator' }).click();
  await form.getByLabel('Kind').fill('deployment');
  await expect(form.getByRole('alert')).toContainText(
    'no object of the kind deployment',
  );
  await owner.getByRole('option', { name: 'Deployment' }).click();
  await form
    .getByLabel('Path')
    .fill('spec.template.spec.containers[*].resources');
  await expect(form).toContainText('It would cover 1 finding now');
  await expect(form).not.toContainText('needs an admin’s approval');
  await form.getByLabel('Reason').fill('It sizes the pods');
  await confirm(owner, 'Send request');

  const { body } = await demo.api(
    'outsider',
    'exceptions?entityRef=component:default/invoices',
  );
  const admin = await openAs(
    'platform-admin',
    `/drift/approvals?exception=${body.items[0].id}`,
  );
  await act(admin, 'It sizes the pods', 'Approve');
  await expect(verdictOn(owner)).toContainText('Excepted');

  await setMemory('sizing-operator', '320Mi');
  await expect(region(owner, 'Changes')).toContainText('320Mi');
  await expect(verdictOn(owner)).toContainText('Excepted');
  await setMemory('kubectl-edit', '2Gi');
  await expect(verdictOn(owner)).toContainText('OutOfSync');
});

test('breaks glass to pause, and another owner reviews it', async ({
  openAs,
}) => {
  const developer = await openAs('developer', tabOf('recommendations'));
  await developer.getByRole('button', { name: 'Pause self-heal' }).click();
  await developer.getByLabel('Reason').fill('The home page is empty');
  await developer.getByRole('checkbox', { name: /Break glass/ }).check();
  await confirm(developer, 'Pause now');
  await expect(verdictOn(developer)).toContainText(/OutOfSync.*Paused/);
  await expect(
    developer.getByRole('button', { name: 'Mark as reviewed' }),
  ).toHaveCount(0);

  const lead = await openAs('team-lead', '/drift/approvals?view=review');
  await act(lead, 'The home page is empty', 'Mark as reviewed');
  await expect(itemWith(lead, 'The home page is empty')).toHaveCount(0);
  await expect(itemWith(developer, 'The home page is empty')).toContainText(
    'Reviewed by team-lead',
  );
  await act(developer, 'The home page is empty', 'Revoke');
  await expect(verdictOn(developer)).not.toContainText('Paused');
});

test('filters, exports and redacts the journal', async ({ openAs }) => {
  const admin = await openAs('platform-admin', '/drift/journal');
  await admin.getByRole('textbox', { name: 'Entity' }).fill('gatew');
  await admin.getByRole('option', { name: 'gateway' }).click();
  await admin.getByRole('textbox', { name: 'Type' }).fill('requested');
  await admin.keyboard.press('Enter');
  await admin
    .getByLabel('To', { exact: true })
    .fill(new Date().toLocaleDateString('sv'));
  await admin.reload();
  const entries = region(admin, 'Entries').getByRole('listitem');
  await expect(entries).toHaveText([
    /gateway: Exception requested.*Large uploads/,
  ]);

  async function exported(name) {
    const download = admin.waitForEvent('download');
    await admin.getByRole('button', { name }).click();
    return readFileSync(await (await download).path(), 'utf8');
  }
  expect(await exported('Export CSV')).toContain('Large uploads');

  await admin.getByRole('button', { name: 'Redact a value' }).click();
  await admin.getByLabel('Reason').fill('It was not meant to be known');
  await admin.getByLabel('Text to redact').fill('Large uploads');
  await confirm(admin, 'Redact');
  await expect(entries).toHaveText([/\(redacted\) time out/]);
  const json = await exported('Export JSON');
  expect(json).toContain('(redacted) time out');
  expect(json).not.toContain('finding.opened');
});
