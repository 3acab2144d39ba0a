import { screen, within } from '@testing-library/react';
import userEvent from '@testing-library/user-event';
import { finding, status } from '../../__fixtures__/builders';
import { manyFindings } from '../../__fixtures__/findings';
import { statuses } from '../../__fixtures__/statuses';
import { mockApi, panel, renderDrift } from '../../__testUtils__/renderDrift';
import { FindingsPanel } from './FindingsPanel';

async function show(shown) {
  const onStart = jest.fn();
  await renderDrift(
    <FindingsPanel status={shown} onStart={onStart} />,
    mockApi(shown),
  );
  return onStart;
}

const item = text => screen.getByText(text).closest('li');

it('says why a reader gets no values', async () => {
  const withheld = {
    desired: undefined,
    live: undefined,
    valuesWithheld: true,
  };
  await show(status({ findings: [finding(withheld)] }));
  expect(
    screen.getByText(/The values are for the service’s owners/),
  ).toBeTruthy();
  expect(screen.queryByRole('table')).toBeNull();
});

it('shows the field, Git beside live, and what wrote it when', async () => {
  await show(statuses.drifted);
  const table = within(
    screen.getByRole('table', { name: 'Deployment web/web: spec.replicas' }),
  );
  expect(
    table.getAllByRole('columnheader').map(cell => cell.textContent),
  ).toEqual(['Git', 'Live']);
  expect(table.getAllByRole('cell').map(cell => cell.textContent)).toEqual([
    '2',
    '5',
  ]);
  expect(item('spec.replicas')).toHaveTextContent(
    /Changed.*written by kubectl-edit 1\d minutes agoCause: edited in the cluster · first seen/,
  );
});

it('explains defaults, masked values, removals and whole objects', async () => {
  await show(statuses.degraded);
  expect(item(/imagePullPolicy/)).toHaveTextContent(
    'The default is "IfNotPresent"',
  );
  expect(item('data.password')).toHaveTextContent(
    'Sensitive values are hidden',
  );
  expect(item('data.region')).toHaveTextContent(
    /""not set.*No writer recorded/,
  );
  expect(item(/not in the cluster/)).toHaveTextContent('deploy/account.yaml');
});

it('warns that an Unknown target’s findings are old', async () => {
  await show(statuses.unreachable);
  expect(panel('Findings')).toHaveTextContent('may no longer hold');
});

it('does not say that an Unknown target matches Git', async () => {
  await show(statuses.stale);
  expect(panel('Findings')).not.toHaveTextContent('matches Git');
});

it('says why the user cannot request an exception', async () => {
  await show(statuses.outsider);
  expect(panel('Findings')).toHaveTextContent('Only the owning team');
  expect(
    screen.getAllByText('Request exception')[0].closest('button'),
  ).toHaveAccessibleName('Request exception (not available)');
});

it('offers a request only where one is needed', async () => {
  const open = finding({ id: 'open' });
  const findings = [
    finding({ id: 'a', exceptionId: '1' }),
    finding({ id: 'b', pendingExceptionId: '2' }),
    finding({ id: 'c', type: 'unmanaged' }),
    open,
  ];
  const onStart = await show(status({ findings }));
  await userEvent.click(screen.getByText('Request exception'));
  expect(onStart.mock.lastCall[0].findings).toEqual([open]);
});

it.each([
  ['Not compared (3)', 'encrypted with SOPS'],
  ['Owned by others (1)', 'mesh-injector'],
  ['Ignored (1)', 'Scaled by the nightly job'],
  ['Skipped files (1)', 'deploy/values.yaml'],
])('keeps %s collapsed until asked', async (name, text) => {
  await show(statuses.partlyCompared);
  expect(panel('Findings')).not.toHaveTextContent(text);
  await userEvent.click(screen.getByRole('button', { name, expanded: false }));
  expect(panel('Findings')).toHaveTextContent(text);
});

describe('with hundreds of findings', () => {
  const tableCount = () => document.querySelectorAll('table').length;

  it('draws them in portions, and filters all of them', async () => {
    await show(statuses.manyFindings);
    expect(tableCount()).toBe(20);
    await userEvent.click(screen.getByText('Show 20 more of 580'));
    expect(tableCount()).toBe(40);

    await userEvent.click(screen.getByLabelText('Filter findings'));
    await userEvent.paste('configmap FLAG599');
    expect(tableCount()).toBe(1);
    expect(screen.getByText('1 of 600 match')).toBeInTheDocument();
  });

  it('does not bury open findings under excepted ones', async () => {
    const excepted = manyFindings(50).map(other => ({
      ...other,
      exceptionId: '1',
    }));
    await show(status({ findings: [...excepted, finding()] }));
    expect(screen.getByText('spec.replicas')).toBeInTheDocument();
  });

  it('requests no more than the backend accepts', async () => {
    const onStart = await show(statuses.manyFindings);
    await userEvent.click(
      screen.getByText('Request one exception for the first 200 findings'),
    );
    expect(onStart.mock.lastCall[0].findings).toHaveLength(200);
  });
});
