import { screen } from '@testing-library/react';
import { terraformOnly, withAdvisory } from '../__fixtures__/reported';
import {
  inPanel,
  mockApi,
  panel,
  renderDrift,
} from '../__testUtils__/renderDrift';
import { DriftCard } from './DriftCard';
import { DriftContent } from './DriftContent';

it('names the report on the card, in place of a Git revision', async () => {
  await renderDrift(<DriftCard />, mockApi(terraformOnly));
  expect(panel('Drift')).toHaveTextContent('Workspaceproduction');
  expect(panel('Drift')).not.toHaveTextContent('Git revision');
});

it('words a reported finding without a cluster', async () => {
  await renderDrift(<DriftContent />, mockApi(terraformOnly));
  const findings = panel('Findings');
  expect(
    inPanel('Findings').getByRole('heading', { name: 'aws_s3_bucket.assets' }),
  ).toBeVisible();
  expect(findings).toHaveTextContent(
    'Workspace production of terraform (4 resources), reported by ci',
  );
  expect(findings).toHaveTextContent('configuration not yet applied');
  expect(findings).not.toHaveTextContent(/cluster|No writer/);
});

it('marks an advisory target and its share of the findings', async () => {
  await renderDrift(<DriftCard />, mockApi(withAdvisory));
  expect(screen.getByRole('list', { name: 'Environments' })).toHaveTextContent(
    /ansible:production.*OutOfSync Advisory.*1 finding, reported/,
  );
  expect(panel('Drift')).toHaveTextContent('1 (1 advisory)');
});
