import { screen, waitFor } from '@testing-library/react';
import userEvent from '@testing-library/user-event';
import { refuse } from '../../__fixtures__/api';
import {
  ago,
  DAY,
  ENTITY_REF,
  finding,
  MINUTE,
  status,
} from '../../__fixtures__/builders';
import { everyKind, handOver } from '../../__fixtures__/exceptions';
import { incident, incidentJournal } from '../../__fixtures__/history';
import { statuses } from '../../__fixtures__/statuses';
import {
  click,
  fill,
  inDialog,
  inPanel,
  panel,
} from '../../__testUtils__/renderDrift';
import { showTab } from '../../__testUtils__/showTab';
import { toInputValue } from '../../model/exceptionEnd';

const sent = api => api.requestException.mock.lastCall[0];

it('requests the chosen findings, as they were seen, with a web link only', async () => {
  const changedAt = ago(MINUTE);
  const { api } = await showTab(
    status({
      findings: [
        finding({ changedAt }),
        finding({ id: 'other', field: 'spec.other', changedAt }),
      ],
    }),
  );
  await click('Keep for now');
  fill('Reason', 'Sale');
  await userEvent.click(inDialog().getByRole('checkbox', { name: /other/ }));
  fill('Ticket link', 'ftp://example.com/1');
  await click('Send request');
  expect(screen.getByLabelText('Ticket link')).toBeInvalid();
  expect(api.requestException).not.toHaveBeenCalled();

  fill('Ticket link', 'https://example.com/1');
  await click('Send request');
  expect(sent(api)).toMatchObject({
    findingIds: ['replicas'],
    ticketUrl: 'https://example.com/1',
  });
  expect(sent(api).seen).toEqual({ replicas: changedAt });
});

it('previews a hand-over as it is typed', async () => {
  const { api } = await showTab({ ...everyKind, exceptions: [] });
  await userEvent.click(screen.getAllByText('Details')[0]);
  await click('Hand over');
  await screen.findByText('It would cover 1 finding now');
  fill('Path', '');
  await screen.findByText('It covers whole objects.');
  fill('Reason', 'Scaling');
  await click('Send request');
  expect(sent(api).handOver).toEqual({
    target: 'default',
    manager: 'scale-operator',
    kind: 'Deployment',
    namespace: 'web',
    name: 'web',
  });

  api.previewException.mockImplementation(() =>
    refuse(400, 'Not a controller.'),
  );
  fill('Controller', 'k9s');
  await screen.findByText('Not a controller.');
  expect(screen.queryByText(/It would cover/)).not.toBeInTheDocument();
});

it('pauses the chosen environment within the cap, breaking glass', async () => {
  const { api } = await showTab({
    ...statuses.environments,
    maxPauseDurationMs: 60 * MINUTE,
  });
  await click('Pause self-heal');
  fill('Reason', 'Down');
  fill('Environment', 'staging');
  await click(/^Break glass/);
  await click('Pause now');
  expect(sent(api)).toMatchObject({
    kind: 'pause',
    target: 'staging',
    breakGlass: true,
  });
  expect(Date.parse(sent(api).expiresAt)).toBeLessThanOrEqual(
    Date.now() + 60 * MINUTE,
  );
});

it('says why glass may not be broken', async () => {
  await showTab(status({ breakGlassRefusal: 'The policy denies it.' }));
  await click('Pause self-heal');
  expect(screen.getByLabelText(/^Break glass/)).toBeDisabled();
  expect(screen.getByText('The policy denies it.')).toBeInTheDocument();
});

it('renews the same rule, beyond its present end', async () => {
  const { api } = await showTab(everyKind);
  await click('Renew');
  await userEvent.click(await screen.findByText('Send request'));
  expect(sent(api)).toMatchObject({
    renews: handOver.id,
    handOver: handOver.handOver,
    reason: handOver.reason,
  });
  expect(Date.parse(sent(api).expiresAt)).toBeGreaterThan(
    Date.parse(handOver.expiresAt) + DAY,
  );
});

it('keeps to the cap of the policy that applies, and says if nobody can approve', async () => {
  const { api } = await showTab(statuses.drifted);
  api.previewException.mockResolvedValue({
    findings: [],
    requirements: [],
    maxDurationMs: DAY,
    cappedBy: 'production',
    unapprovable: 'The group is empty.',
  });
  await click('Keep for now');
  await screen.findByText(/At most 1 day from now, by the policy production/);
  expect(screen.getByText('The group is empty.')).toBeInTheDocument();
  fill('Reason', 'Sale');
  await click('Send request');
  expect(Date.parse(sent(api).expiresAt)).toBeLessThanOrEqual(Date.now() + DAY);
});

it('says when a renewal would shorten the end', async () => {
  await showTab(everyKind);
  await click('Renew');
  await screen.findByText('Renew the hand-over');
  expect(screen.queryByText(/shortens/)).not.toBeInTheDocument();
  fill('Ends', toInputValue(Date.now() + DAY));
  expect(screen.getByText('This shortens the exception')).toBeInTheDocument();
});

it('asks anew for a value that has changed, beside the old one and without its reason', async () => {
  await showTab(statuses.changedSinceApproval);
  expect(panel('Exceptions')).toHaveTextContent('Value has changed');
  expect(panel('Exceptions')).not.toHaveTextContent('In force');
  await click('Renew');
  await screen.findByText('Request an exception');
  expect(screen.getByLabelText('Reason')).toHaveValue('');
  expect(screen.getByRole('dialog')).toHaveTextContent(
    'GitLive29Approved before: 5',
  );
});

it('shows who did it, with any doubt, and what is flagged', async () => {
  await showTab(incident, [
    ...incidentJournal,
    { ...incidentJournal[1], id: 'new', type: 'finding.teleported' },
  ]);
  expect(panel('Status')).toHaveTextContent(
    /PausedOver budget.*paused until.*budget of 1 day/,
  );
  for (const details of screen.getAllByText('Details'))
    await userEvent.click(details);
  expect(panel('Changes')).toHaveTextContent(
    /Changed by developer with kubectl\/v1.34.1.*Possibly changed by developer, acting as cluster-admin.*same second. Also writing then: oidc:team-lead/,
  );
  expect(panel('On its way')).toHaveTextContent(
    /Commit 9b1c2d3, Opens in a new window by team-lead/,
  );
  expect(panel('Recurring drift')).toHaveTextContent(
    /7 times.*night-job, argocd-controller.*being retired/,
  );
  await screen.findByText('finding.teleported');
  expect(panel('Journal')).toHaveTextContent(
    /overwritten by a deployment.*overwrote a hotfix.*web:hotfix/,
  );
  expect(panel('Journal')).not.toHaveTextContent('Drift found by developer');
  expect(panel('Journal')).toHaveTextContent('spec.replicasLive 5, Git 2');
  await click('Responsibilities');
  await waitFor(() =>
    expect(panel('Responsibilities')).toHaveTextContent(
      /For Secret: 2 approvals from security.*storefront: changed, deleted/,
    ),
  );
});

it('says how many recurring fields it has no room for', async () => {
  await showTab(status({ recurring: [], recurringLeftOut: 3 }));
  expect(panel('Recurring drift')).toHaveTextContent('Not shown: 3 fields');
});

it('reads one field’s history, and saves its note', async () => {
  const { api } = await showTab(incident);
  await userEvent.click(
    inPanel('Recurring drift').getByText('History of this field'),
  );
  expect(api.listJournal.mock.lastCall[0]).toMatchObject({
    entityRef: ENTITY_REF,
    findingId: 'paused',
  });
  await click('Edit note');
  fill('Note', ' Retired ');
  await click('Save note');
  expect(api.saveNote).toHaveBeenCalledWith({ id: 'paused', text: 'Retired' });
});

it('claims nothing of a field in an Unknown environment', async () => {
  await showTab(statuses.environments);
  expect(
    inPanel('Environments side by side').getByText('replicas').closest('tr'),
  ).toHaveTextContent(/ChangedLive: 5Git: 2no difference foundnot known$/);
});

it('says when a refresh comes too soon', async () => {
  const { api } = await showTab(statuses.synced);
  api.refreshEntity.mockImplementation(() => refuse(429, 'Wait 8 seconds.'));
  await click('Refresh');
  expect(await screen.findByText('Wait 8 seconds.')).toBeInTheDocument();
});
