import { screen, waitFor } from '@testing-library/react';
import userEvent from '@testing-library/user-event';
import { refuse } from '../__fixtures__/api';
import {
  DAY,
  ENTITY_REF,
  exception,
  finding,
  status,
} from '../__fixtures__/builders';
import { journal, statuses } from '../__fixtures__/statuses';
import {
  click,
  fill,
  inDialog,
  inPanel,
  mockApi,
  panel,
  renderDrift,
} from '../__testUtils__/renderDrift';
import { showTab } from '../__testUtils__/showTab';
import { toInputValue } from '../model/exceptionEnd';
import { DriftContent } from './DriftContent';

const dialogClosed = () =>
  waitFor(() => expect(screen.queryByRole('dialog')).not.toBeInTheDocument());

describe('requesting an exception', () => {
  async function startRequest(shown = statuses.drifted) {
    const page = await showTab(shown);
    await click('Keep for now');
    fill('Reason', ' For the sale ');
    return page;
  }

  it('sends the reason and end, then shows the request', async () => {
    const { api } = await startRequest();
    const end = toInputValue(Date.now() + 2 * DAY);
    fill('Ends', end);
    api.requestException.mockResolvedValue(exception());
    api.getEntityStatus.mockResolvedValue(statuses.requested);
    await click('Send request');

    await dialogClosed();
    expect(api.requestException).toHaveBeenCalledWith({
      entityRef: ENTITY_REF,
      findingIds: ['replicas'],
      seen: {},
      reason: 'For the sale',
      expiresAt: new Date(end).toISOString(),
    });
    expect(
      await inPanel('Exceptions').findByText('Awaiting approval'),
    ).toBeInTheDocument();
    expect(panel('Exceptions')).toHaveFocus();
  });

  it('proposes an end within a short cap', async () => {
    const { api } = await startRequest({
      ...statuses.drifted,
      maxExceptionDurationMs: DAY / 2,
    });
    await click('Send request');
    const duration =
      Date.parse(api.requestException.mock.lastCall[0].expiresAt) - Date.now();
    expect(duration).toBeLessThanOrEqual(DAY / 2);
    expect(duration).toBeGreaterThan(DAY / 3);
  });

  it.each([
    ['Give a reason.', 'Reason', '  '],
    ['Use at most 2000 characters; this has 2001.', 'Reason', 'x'.repeat(2001)],
    ['Enter a date and a time.', 'Ends', ''],
    ['Choose a time in the future.', 'Ends', '2020-01-01T00:00'],
    ['An exception can last at most 30 days.', 'Ends', '2999-01-01T00:00'],
  ])('says "%s" instead of sending', async (problem, label, value) => {
    const { api } = await startRequest();
    fill(label, value);
    await click('Send request');
    expect(screen.getByLabelText(label)).toHaveAccessibleDescription(problem);
    expect(api.requestException).not.toHaveBeenCalled();
  });

  it('sends once, however often the button is pressed', async () => {
    const { api } = await startRequest();
    api.requestException.mockReturnValue(new Promise(() => {}));
    await userEvent.dblClick(screen.getByText('Send request'));
    expect(api.requestException).toHaveBeenCalledTimes(1);
  });

  it('keeps the text through a refusal and a failed refetch', async () => {
    const { api, announce } = await startRequest();
    api.requestException.mockImplementation(() =>
      refuse(409, 'Already requested.'),
    );
    await click('Send request');
    expect(await inDialog().findByRole('alert')).toHaveTextContent(
      'Already requested.',
    );

    api.getEntityStatus.mockImplementation(() =>
      refuse(404, 'No such entity.'),
    );
    await announce();
    await screen.findByText('No such entity.');
    expect(screen.getByLabelText('Reason')).toHaveValue(' For the sale ');
  });

  it('follows a finding that changes or resolves meanwhile', async () => {
    const { changeTo } = await startRequest();
    await changeTo(status({ findings: [finding({ live: 99 })] }));
    expect(await inDialog().findByText('99')).toBeInTheDocument();
    expect(inDialog().getByRole('alert')).toHaveTextContent(
      '1 live value changed',
    );

    await changeTo(statuses.synced);
    expect(
      await inDialog().findByText(/1 finding resolved/),
    ).toBeInTheDocument();
    expect(
      inDialog().getByRole('button', { name: 'Send request' }),
    ).toBeDisabled();
    expect(screen.getByLabelText('Reason')).toHaveValue(' For the sale ');
  });
});

describe('exceptions', () => {
  it.each([
    ['Approve', 'toDecide', 'approve', 'Fine'],
    ['Reject', 'toDecide', 'reject', undefined],
    ['Revoke', 'excepted', 'revoke', 'Over'],
    ['Withdraw', 'requested', 'withdraw', undefined],
  ])('%s shows the values, then acts', async (name, state, action, comment) => {
    const { api } = await showTab(statuses[state]);
    api[`${action}Exception`].mockResolvedValue(exception());
    await click(name);
    expect(inDialog().getByRole('table')).toHaveTextContent('GitLive25');
    fill('Comment', comment ?? '');
    await userEvent.click(inDialog().getByRole('button', { name }));
    await dialogClosed();
    expect(api[`${action}Exception`]).toHaveBeenCalledWith({
      id: 'sale',
      comment,
    });
  });

  it('says why the requester cannot approve', async () => {
    await showTab(statuses.requested);
    expect(panel('Exceptions')).toHaveTextContent(
      'You cannot decide on your own request.',
    );
    expect(screen.queryByText('Approve')).not.toBeInTheDocument();
  });

  it('keeps a comment when someone else decides first', async () => {
    const { api, changeTo } = await showTab(statuses.toDecide);
    api.rejectException.mockImplementation(() =>
      refuse(409, 'Already approved.'),
    );
    await click('Reject');
    fill('Comment', 'Not now');
    await changeTo(statuses.excepted);
    await userEvent.click(inDialog().getByRole('button', { name: 'Reject' }));
    expect(await inDialog().findByRole('alert')).toHaveTextContent(
      'Already approved.',
    );
    expect(screen.getByLabelText('Comment')).toHaveValue('Not now');
  });

  it('explains an approved exception that no longer covers its finding', async () => {
    await showTab(statuses.changedSinceApproval);
    expect(panel('Exceptions')).toHaveTextContent(
      '1 live value changed since the request',
    );
  });

  it('lists closed ones on demand', async () => {
    await showTab(statuses.excepted);
    await click('Past exceptions');
    await screen.findByText('Expired');
    expect(panel('Exceptions')).toHaveTextContent(
      /Expired.*Rejected by team-lead.*Change it in Git.*Revoked by developer/,
    );
  });

  it('shows a reason as plain text', async () => {
    const reason = '<b>bold</b> [link](http://example.com)';
    await showTab(status({ exceptions: [exception({ reason })] }));
    expect(screen.getByText(reason)).toBeInTheDocument();
  });
});

describe('the journal', () => {
  it('pages both ways', async () => {
    await showTab(statuses.excepted, journal);
    await screen.findByText('Exception approved');
    expect(panel('Journal')).toHaveTextContent(
      /approved by team-lead until.*Agreed.*requested by developer.*Drift found, written by kubectl-edit/,
    );

    await click('Older');
    expect(await screen.findByText(/flag11/)).toBeInTheDocument();
    expect(screen.getByText('Older').closest('button')).toHaveAttribute(
      'aria-disabled',
      'true',
    );
    await click('Newer');
    expect(await screen.findByText('Exception approved')).toBeInTheDocument();
  });

  it('follows a change of status', async () => {
    const { api, changeTo } = await showTab(statuses.synced, []);
    await screen.findByText('Nothing has happened yet.');
    api.listJournal.mockResolvedValue({ items: [journal[2]] });
    await changeTo(statuses.drifted);
    expect(await screen.findByText('Drift found')).toBeInTheDocument();
  });

  it.each([
    [403, 'You may not read the journal'],
    [500, 'Could not load the journal'],
  ])('fails alone with a %d', async (statusCode, title) => {
    const api = mockApi(statuses.drifted);
    api.listJournal.mockImplementation(() => refuse(statusCode, 'The cause'));
    await renderDrift(<DriftContent />, api);
    await click('Journal');
    expect(await screen.findByText(title)).toBeInTheDocument();
    expect(panel('Changes')).toHaveTextContent('replicas');
  });
});
