import { catalogApiRef, entityRouteRef } from '@backstage/plugin-catalog-react';
import { catalogApiMock } from '@backstage/plugin-catalog-react/testUtils';
import { renderInTestApp, TestApiProvider } from '@backstage/test-utils';
import { act, fireEvent, screen, waitFor } from '@testing-library/react';
import userEvent from '@testing-library/user-event';
import { DateTime } from 'luxon';
import { refuse } from '../../__fixtures__/api';
import {
  DAY,
  ENTITY_REF,
  finding,
  fromNow,
  journalEntry,
} from '../../__fixtures__/builders';
import { everyKind, halfApproved } from '../../__fixtures__/exceptions';
import { highlights } from '../../__fixtures__/fleet';
import { journal } from '../../__fixtures__/statuses';
import {
  fill,
  inDialog,
  inPanel,
  mockApi,
  panel,
} from '../../__testUtils__/renderDrift';
import { driftApiRef } from '../../api/DriftApi';
import { everyDay } from '../../model/fleet';
import { DriftPage } from './DriftPage';

// jsdom has no layout to draw in. The browser tests draw the chart.
jest.mock('../fleet/TrendChart', () => ({ TrendChart: () => null }));
jest.setTimeout(60_000);

async function open(path, overrides = {}) {
  const api = { ...mockApi(everyKind, journal), ...overrides };
  await renderInTestApp(
    <TestApiProvider
      apis={[
        [driftApiRef, api],
        [catalogApiRef, catalogApiMock()],
      ]}
    >
      <DriftPage />
    </TestApiProvider>,
    {
      routeEntries: [path],
      mountedRoutes: { '/catalog/:namespace/:kind/:name': entityRouteRef },
    },
  );
  return api;
}

const click = async text => userEvent.click(await screen.findByText(text));

const asked = method => method.mock.lastCall[0];

describe('the changes', () => {
  it('asks for what the address names, in the list and the report', async () => {
    const api = await open('/changes?namespace=web&cluster=production&page=1');
    const filter = { namespace: ['web'], cluster: ['production'] };
    await screen.findByText('Page 2');
    expect(asked(api.listChanges)).toMatchObject({ ...filter, cursor: '1' });
    await click('Report');
    await screen.findByText('99.9%');
    expect(asked(api.getPeriodReport)).toMatchObject(filter);
    expect(panel('Report on changes')).toHaveTextContent(
      /3 changes outside Git: 1 approved, 1 lost, 1 open at the end.*cluster production, namespace web/,
    );
  });
});

describe('the overview', () => {
  it('opens on my teams, pages, and starts over when a cell filters', async () => {
    const api = await open('/');
    await screen.findByText('45 services of your teams');
    await click('Next');
    await screen.findByText('service-21');

    await userEvent.click(
      screen.getByLabelText('9 services: Synced, No health'),
    );
    await screen.findByText('9 services of your teams: Synced, No health');
    expect(asked(api.getFleet)).toMatchObject({
      mine: false,
      team: ['group:default/storefront'],
      sync: ['Synced'],
      health: ['None'],
      cursor: undefined,
    });
  });

  it('takes its filters from the address, and sorts on the server', async () => {
    const api = await open('/?team=group:default/billing&cluster=eu&page=x');
    await click('Findings');
    expect(asked(api.getFleet)).toMatchObject({
      mine: false,
      team: ['group:default/billing'],
      cluster: ['eu'],
      sort: 'findings',
      order: 'desc',
      cursor: undefined,
    });
    expect(asked(api.getHighlights).cluster).toEqual(['eu']);
    expect(asked(api.getCoverage)).not.toHaveProperty('cluster');
  });

  it('shows no verdict that it could not refetch', async () => {
    const api = await open('/');
    await screen.findByText('service-1');
    api.getFleet.mockImplementation(() => refuse(503, 'No database.'));
    await act(
      async () =>
        void fireEvent(
          document,
          new Event('visibilitychange', { bubbles: true }),
        ),
    );
    await screen.findByText('Could not load the services');
    expect(screen.queryByText('Synced')).not.toBeInTheDocument();
  });

  it('gives the trend in words, and leaves unsampled days as gaps', async () => {
    await open('/');
    expect(
      await screen.findByLabelText(
        /148 open findings on .*; 90 open findings on/,
      ),
    ).toBeInTheDocument();
    const days = everyDay(highlights.trend);
    expect(days).toHaveLength(30);
    expect(days.slice(9, 13).map(day => day.open)).toEqual([
      130,
      undefined,
      undefined,
      124,
    ]);
  });
});

describe('the inbox', () => {
  it('shows all that a decision takes, and says when more approvals are needed', async () => {
    const api = await open('/approvals');
    await screen.findByText('Waiting for me (1)');
    expect(panel('Exceptions')).toHaveTextContent(
      /Requested by developer.*Extra capacity.*SHOP-12.*Approved by team-lead.*Ends.*1 of 2 approvals from platform.*GitLive25/,
    );
    api.approveException.mockResolvedValue(halfApproved);
    await click('Approve');
    await userEvent.click(inDialog().getByText('Approve'));
    await screen.findByText(
      'Your approval was recorded. The request needs more.',
    );
    expect(panel('Exceptions')).toHaveFocus();
  });

  it('tells an approver that a hidden value is not the one approved before', async () => {
    const hidden = finding({ masked: true, live: '(hidden)' });
    const previous = {
      reason: 'Rotated',
      expiresAt: fromNow(9 * DAY),
      findings: [hidden],
    };
    const items = [
      {
        ...halfApproved,
        findings: [hidden, finding({ id: 'same', field: 'spec.same' })],
        previous,
      },
    ];
    await open('/approvals', { listExceptions: async () => ({ items }) });
    await screen.findByText('New value');
    expect(panel('Exceptions')).toHaveTextContent(
      /earlier reason: Rotated.*shortens.*Approved before: another value, which is hidden/,
    );
  });

  it('warns of an exception that is not enforced, on approval and afterwards', async () => {
    const enforcement = { enforced: false, message: 'Flux will revert this.' };
    const approved = { ...halfApproved, state: 'approved', enforcement };
    const api = await open('/approvals');
    api.approveException.mockResolvedValue(approved);
    await click('Approve');
    await userEvent.click(inDialog().getByText('Approve'));
    await screen.findByText('The exception was approved.');
    expect(screen.getAllByText(enforcement.message)).toHaveLength(1);

    api.listExceptions.mockResolvedValue({ items: [approved] });
    await click(/^Ending soon/);
    await waitFor(() =>
      expect(screen.getAllByText(enforcement.message)).toHaveLength(2),
    );
  });

  it('opens the exception that a link names, and records a review', async () => {
    const api = await open('/approvals?exception=incident');
    await click('Mark as reviewed');
    await userEvent.click(inDialog().getByText('Mark as reviewed'));
    expect(api.reviewException).toHaveBeenCalledWith({ id: 'incident' });
  });

  it('explains a link to an exception that does not exist', async () => {
    await open('/approvals?exception=gone');
    await screen.findByText('No such exception.');
    await click(/^Ending soon/);
    expect(await screen.findByText('Renew')).toBeInTheDocument();
  });
});

describe('the journal', () => {
  it('exports what the filters show, with dates as the reader’s days', async () => {
    const api = await open('/journal?type=a&type=b&to=2030-05-06&from=soon');
    await click('Export CSV');
    const filter = {
      type: ['a', 'b'],
      from: 'soon',
      to: DateTime.local(2030, 5, 6, 23, 59, 59, 999).toUTC().toISO(),
    };
    expect(asked(api.listJournal)).toMatchObject(filter);
    expect(api.exportJournal).toHaveBeenCalledWith(
      expect.objectContaining({ ...filter, format: 'csv' }),
    );
    expect(
      await screen.findByText('Could not export the journal'),
    ).toBeInTheDocument();
  });

  it('filters by a name that only the cluster knows', async () => {
    const api = await open('/journal');
    await userEvent.type(
      await screen.findByLabelText('Person'),
      'oidc:sre{Enter}',
    );
    await waitFor(() =>
      expect(asked(api.listJournal).person).toEqual(['oidc:sre']),
    );
  });

  it.each([
    ['Person', 'developer', { person: ['user:default/developer'] }],
    ['Type', 'lapsed', { type: ['exception.lapsed'] }],
  ])(
    'applies text that is left in %s, from the first page',
    async (label, text, filter) => {
      const api = await open('/journal?page=3');
      await waitFor(() => expect(asked(api.listJournal).cursor).toBe('3'));
      await userEvent.type(await screen.findByLabelText(label), text);
      await userEvent.tab();
      await waitFor(() =>
        expect(asked(api.listJournal)).toMatchObject({
          ...filter,
          cursor: undefined,
        }),
      );
    },
  );

  it.each([
    [
      {
        findings: [finding({ type: 'missing', field: '', manager: undefined })],
      },
      'Object deleted',
    ],
    [
      {
        findings: [
          finding({ type: 'missing', field: '', cause: 'git-change' }),
        ],
      },
      'Drift found',
    ],
    [{ restoredBy: 'user:default/team-lead' }, 'brought back by team-lead'],
    [
      { type: 'finding.resolved', resolution: 'healed', lost: finding() },
      'Self-heal undid a hotfix',
    ],
  ])('words entry %#', async (entry, words) => {
    const items = [journalEntry(entry)];
    await open('/journal', { listJournal: async () => ({ items }) });
    await waitFor(() => expect(panel('Entries')).toHaveTextContent(words));
  });

  it('redacts a long enough text', async () => {
    const api = await open(`/journal?entityRef=${ENTITY_REF}`);
    api.redact.mockResolvedValue({ entries: 2 });
    await click('Redact a value');
    fill('Reason', 'Leaked');
    fill('Text to redact', 'abc');
    await click('Redact');
    expect(api.redact).not.toHaveBeenCalled();
    fill('Text to redact', 'abcd');
    await click('Redact');
    await screen.findByText('The text was redacted in 2 journal entries.');
    expect(api.redact).toHaveBeenCalledWith({
      entityRef: ENTITY_REF,
      value: 'abcd',
      reason: 'Leaked',
    });
  });

  it('offers no redaction to others', async () => {
    const getViewer = jest.fn(async () => ({ identities: [], isAdmin: false }));
    await open('/journal', { getViewer });
    await screen.findByText('Exception approved');
    await waitFor(() => expect(getViewer).toHaveBeenCalled());
    expect(inPanel('Entries').queryByText('Redact a value')).toBeNull();
  });
});
