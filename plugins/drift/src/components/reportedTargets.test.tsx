import { screen } from '@testing-library/react';
import { terraformOnly, withAdvisory } from '../__fixtures__/reported';
import {
  click,
  mockApi,
  panel,
  renderDrift,
} from '../__testUtils__/renderDrift';
import { DriftCard } from './DriftCard';
import { DriftContent } from './DriftContent';

it('names the report on the card, in place of a Git revision', async () => {
  await renderDrift(<DriftCard />, mockApi(terraformOnly));
  expect(panel('Drift')).toHaveTextContent('workspace production');
  expect(panel('Drift')).not.toHaveTextContent('Git at');
});

it('words a reported finding without a cluster', async () => {
  await renderDrift(<DriftContent />, mockApi(terraformOnly));
  expect(panel('On its way')).toHaveTextContent(
    /will change aws_s3_bucket.assets.*not yet applied/,
  );
  await click('Set-up');
  expect(panel('Set-up')).toHaveTextContent(
    'Workspace production of terraform (4 resources), reported by ci',
  );
  expect(document.body).not.toHaveTextContent(/cluster/);
});

it('marks an advisory target and tells its change', async () => {
  await renderDrift(<DriftCard />, mockApi(withAdvisory));
  expect(screen.getByRole('list', { name: 'Environments' })).toHaveTextContent(
    /ansible:production.*OutOfSync Advisory.*reported/,
  );
  expect(panel('Drift')).toHaveTextContent(
    /ntp was set to off.*in ansible:production/,
  );
});
