import { screen, within } from '@testing-library/react';
import userEvent from '@testing-library/user-event';
import {
  ENTITY_REF,
  finding,
  MINUTE,
  status,
} from '../../__fixtures__/builders';
import { change, lostHotfix, releasing } from '../../__fixtures__/changes';
import { manyFindings } from '../../__fixtures__/findings';
import { statuses } from '../../__fixtures__/statuses';
import { adoption } from '../../__fixtures__/writes';
import {
  click,
  fill,
  inDialog,
  inPanel,
  mockApi,
  panel,
  renderDrift,
} from '../../__testUtils__/renderDrift';
import { showTab } from '../../__testUtils__/showTab';
import { DriftCard } from '../DriftCard';
import { ChangesPanel } from './ChangesPanel';
import { ChangeTable } from './ChangeTable';

const show = shown =>
  renderDrift(
    <ChangesPanel status={shown} onStart={jest.fn()} />,
    mockApi(shown),
  );

it('tells an edit in a sentence, with its full path on demand', async () => {
  await show(statuses.drifted);
  expect(panel('Changes')).toHaveTextContent(
    /kubectl-edit set replicas to 5, 1\d minutes ago.*GitLive25RevertKeep in GitKeep for nowDetails$/,
  );
  expect(panel('Changes')).not.toHaveTextContent('spec.replicas');
  await click('Details');
  expect(panel('Changes')).toHaveTextContent(
    /spec.replicas.*written by kubectl-edit.*edited in the cluster/,
  );
});

it('says why a reader gets no values', async () => {
  const withheld = {
    desired: undefined,
    live: undefined,
    valuesWithheld: true,
  };
  await show(status({ findings: [finding(withheld)] }));
  expect(panel('Changes')).toHaveTextContent(
    /changed replicas.*The values are for the service’s owners/,
  );
  expect(screen.queryByRole('table')).toBeNull();
});

it.each([
  ['degraded', 'The default is "IfNotPresent"'],
  ['degraded', 'Sensitive values are hidden'],
  ['degraded', /region was removed.*""not set/],
  ['degraded', /ServiceAccount web was found missing.*deploy\/account.yaml/],
  ['unreachable', 'may no longer hold'],
  ['stale', /^ChangesWithout a current check[^.]*\.$/],
  ['outsider', 'Keep for now: Only the owning team'],
])('explains the state %s: %s', async (name, text) => {
  await show(statuses[name]);
  expect(panel('Changes')).toHaveTextContent(text);
});

it('gives a reason that locks every edit once', async () => {
  await show({ ...statuses.degraded, requestRefusal: 'Owners only.' });
  expect(screen.getAllByText('Keep for now: Owners only.')).toHaveLength(1);
  expect(
    screen.getAllByLabelText('Keep for now (not available)').length,
  ).toBeGreaterThan(1);
});

it('draws hundreds of findings in portions, and filters all of them', async () => {
  await show(status({ findings: manyFindings(600) }));
  expect(screen.getAllByText('Details')).toHaveLength(10);
  fill('Filter changes', 'configmap FLAG599');
  expect(screen.getByText('1 of 75 match')).toBeInTheDocument();
  expect(screen.getAllByText('Details')).toHaveLength(1);
});

it('keeps several ticked edits in Git with one patch, and shows its warnings', async () => {
  const edit = (id, more = {}) =>
    finding({ id, manager: id, field: `data.${id}`, ...more });
  const { api } = await showTab(
    status({
      findings: [
        ...['a', 'b', 'c'].map(id => edit(id)),
        edit('d', { adoptRefusal: { message: 'It is a secret.' } }),
      ],
    }),
  );
  api.adoptFindings.mockResolvedValue({
    ...adoption,
    warnings: ['It replaces a variable.'],
  });
  await click('Select all');
  await userEvent.click(screen.getByLabelText('Select b'));
  await userEvent.click(
    within(screen.getByLabelText('Selected changes')).getByText('Keep in Git'),
  );
  const [[{ findingIds }]] = api.adoptFindings.mock.calls;
  expect(findingIds.sort()).toEqual(['a', 'c']);
  expect(screen.getByRole('dialog')).toHaveTextContent(
    /It replaces a variable.*Left out of the patchd: It is a secret/,
  );
});

it('shows a release as news, on the card’s headline too', async () => {
  const { changeTo } = await renderDrift(<DriftCard />, mockApi(releasing));
  expect(panel('Drift')).toHaveTextContent(
    /Release on its way.*will change replicas.*Run fewer pods/,
  );
  expect(panel('Drift')).not.toHaveTextContent('OutOfSync');
  await changeTo(
    status({ findings: [...releasing.findings, finding({ id: 'edit' })] }),
  );
  expect(await screen.findByText('OutOfSync')).toBeInTheDocument();
});

describe('a lost hotfix on the card', () => {
  async function press(label) {
    const api = mockApi(lostHotfix);
    await renderDrift(<DriftCard />, api);
    await click(label);
    return api;
  }

  it('is restored with a reason, and an end within the cap', async () => {
    const api = await press('Restore');
    expect(screen.getByLabelText('Lost hotfixes')).toHaveTextContent(
      /developer changed replicas and paused.*argocd-controller undid this edit/,
    );
    await click('Break glass and restore');
    expect(api.restoreChange).not.toHaveBeenCalled();

    fill('Reason', ' Still down ');
    api.restoreChange.mockReturnValue(new Promise(() => {}));
    await click('Break glass and restore');
    const [[{ expiresAt, ...rest }]] = api.restoreChange.mock.calls;
    expect(rest).toEqual({ id: '1', reason: 'Still down' });
    expect(Date.parse(expiresAt)).toBeLessThanOrEqual(Date.now() + 60 * MINUTE);
    expect(inDialog().getByRole('alert')).toHaveTextContent(
      'may take a minute',
    );
  });

  it('cannot be restored in part', async () => {
    const [first, second] = lostHotfix.lostHotfixes;
    const restoreRefusal = { message: 'It may be a secret.' };
    const lostHotfixes = [first, { ...second, restoreRefusal }];
    await renderDrift(<DriftCard />, mockApi({ ...lostHotfix, lostHotfixes }));
    expect(screen.getByLabelText('Restore (not available)')).toBeVisible();
    expect(panel('Drift')).toHaveTextContent('Restore: It may be a secret.');
  });

  it('is adopted after a preview', async () => {
    const api = await press('Adopt');
    expect(api.adoptChange.mock.calls).toEqual([[{ id: '1', dryRun: true }]]);
    expect(screen.getByRole('dialog')).toHaveTextContent('+ replicas: 5');
  });

  it('is dismissed as one edit', async () => {
    const api = await press('Dismiss');
    api.dismissChange.mockResolvedValue({});
    await userEvent.click(inDialog().getByText('Dismiss'));
    expect(api.dismissChange.mock.calls).toEqual([[{ id: '1' }]]);
  });
});

it('lists the objects, and reads one’s diff only when it is opened', async () => {
  const { api } = await showTab(statuses.drifted);
  const deployment = await inPanel('Objects').findByText('Deployment web');
  expect(panel('Objects')).toHaveTextContent(
    /OutOfSyncProgressing.*Secret webNot comparedDrift may not read Secrets/,
  );
  expect(inPanel('Objects').getAllByRole('button')).toHaveLength(1);
  expect(api.getObjectDiff).not.toHaveBeenCalled();
  await userEvent.click(deployment);
  expect(api.getObjectDiff).toHaveBeenCalledWith({
    entityRef: ENTITY_REF,
    id: 'deployment',
  });
  expect(inDialog().getByRole('table')).toHaveTextContent(
    /replicas: 2.*replicas: 5/,
  );
});

it('says who made, approved and ended each past change', async () => {
  await showTab(statuses.synced);
  const rows = (await screen.findByRole('table', { name: 'Past changes' }))
    .tBodies[0].rows;
  expect(Array.from(rows, row => row.textContent)).toEqual([
    expect.stringMatching(/system:admin.*NobodyStill open/),
    expect.stringMatching(/developer.*Overwritten by argocd-controller Lost/),
    expect.stringMatching(
      /developer.*team-lead“For the sale”Kept in Git by team-lead in 9b1c2d3/,
    ),
  ]);
});

it('names the program behind the account that ended a change', async () => {
  const endedBy = { user: 'admin', manager: 'argocd-controller' };
  const ended = change({ ...lostHotfix.lostHotfixes[0], endedBy });
  await renderDrift(
    <ChangeTable label="Changes" changes={[ended]} />,
    mockApi(statuses.synced),
  );
  expect(screen.getByRole('table')).toHaveTextContent(
    'Overwritten by admin (argocd-controller)',
  );
});

it('counts the later writes of a fight only once there are some', async () => {
  const changes = [0, 2].map(repeats =>
    change({ id: `${repeats}`, firstCheck: true, repeats }),
  );
  await renderDrift(
    <ChangeTable label="Changes" changes={changes} />,
    mockApi(statuses.synced),
  );
  expect(screen.getByRole('table')).toHaveTextContent(
    /or earlierNobody.*or earlier, and 2 later writesNobody/,
  );
});

it.each([
  ['Not compared (3)', 'encrypted with SOPS'],
  ['Owned by others (1)', 'mesh-injector'],
  ['Ignored (1)', 'Scaled by the nightly job'],
  ['Skipped files (1)', 'deploy/values.yaml'],
])('keeps %s collapsed until asked', async (name, text) => {
  await showTab(statuses.partlyCompared);
  await click('Set-up');
  expect(panel('Set-up')).not.toHaveTextContent(text);
  await click(name);
  expect(panel('Set-up')).toHaveTextContent(text);
});
