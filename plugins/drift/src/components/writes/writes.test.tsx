import { fireEvent, screen, waitFor } from '@testing-library/react';
import userEvent from '@testing-library/user-event';
import { refuse } from '../../__fixtures__/api';
import { ENTITY_REF, exception } from '../../__fixtures__/builders';
import {
  adoption,
  healing,
  noWriteScope,
  notEnforced,
  pullRequest,
  readOnly,
  revertPreview,
  stopped,
  writesJournal,
} from '../../__fixtures__/writes';
import {
  inDialog,
  inPanel,
  mockApi,
  panel,
  renderDrift,
} from '../../__testUtils__/renderDrift';
import { showTab } from '../../__testUtils__/showTab';
import { download } from '../../model/download';
import { DriftCard } from '../DriftCard';
import { EmergencySwitch } from './EmergencySwitch';

jest.mock('../../model/download');

const [replicas, history, missing, oldFlags] = healing.findings;

const dialog = () => screen.getByRole('dialog');
const open = (text, index = 0) =>
  userEvent.click(screen.getAllByText(text)[index]);
const press = async name =>
  userEvent.click(await inDialog().findByRole('button', { name }));
const buttons = () =>
  Array.from(
    dialog().querySelectorAll('[class*=MuiDialogActions] button'),
    button => button.textContent,
  );
const oneEdit = { ...healing, findings: [replicas] };
async function revertAll() {
  await open('Select all');
  await open('Revert');
}
const done = findings => ({ ...revertPreview(findings), dryRun: false });

describe('Revert', () => {
  it('writes only after the preview, and only what was previewed', async () => {
    const { api } = await showTab(oneEdit);
    await open('Revert');
    expect(dialog()).toHaveTextContent(
      /dry run.*4f2a9c1.*UpdateDeployment web\/webspec.replicasGitLive25/,
    );
    expect(api.revertFinding.mock.calls).toEqual([
      [{ id: 'replicas', dryRun: true }],
    ]);

    api.revertFinding.mockResolvedValue(done([replicas]));
    await press('Revert');
    expect(api.revertFinding).toHaveBeenLastCalledWith({
      id: 'replicas',
      previewId: 'preview-1',
      confirmDeletions: [],
    });
    expect(document.activeElement).toHaveTextContent(
      /^Reverted Deployment web\/web/,
    );
  });

  it.each([
    ['default', true],
    ['staging', false],
  ])('warns of a pause in %s: %s', async (target, warns) => {
    await showTab({
      ...healing,
      exceptions: [
        exception({
          kind: 'pause',
          state: 'approved',
          target,
          findings: [],
          reason: 'The hotfix must stay',
        }),
      ],
    });
    await open('Revert');
    expect(dialog().textContent?.includes('The hotfix must stay')).toBe(warns);
  });

  it('reverts the fields of one edit, and no others', async () => {
    const { api } = await showTab(healing);
    await open('Revert');
    expect(api.revertTarget).toHaveBeenCalledWith({
      entityRef: ENTITY_REF,
      target: 'default',
      findingIds: ['replicas', 'history'],
      dryRun: true,
    });
  });

  it('deletes only the objects that are ticked, and tells what failed halfway', async () => {
    const { api } = await showTab(healing);
    await revertAll();
    await userEvent.click(
      inDialog().getByLabelText('Yes, delete ConfigMap web/old-flags'),
    );
    api.revertTarget.mockResolvedValue({
      ...done([replicas, history, oldFlags]),
      skipped: [
        { finding: missing, reason: 'The quota is used up.' },
        { finding: healing.findings[4], reason: 'Not confirmed.' },
      ],
    });
    await press('Revert and delete 1 object');
    expect(api.revertTarget).toHaveBeenLastCalledWith({
      entityRef: ENTITY_REF,
      target: 'default',
      findingIds: healing.findings.map(({ id }) => id),
      previewId: 'preview-1',
      confirmDeletions: ['old-flags'],
    });
    expect(panel('Changes')).toHaveTextContent(
      'Not reverted: ConfigMap web/settings: The quota is used up.',
    );
    expect(panel('Changes')).not.toHaveTextContent('Not confirmed');
  });

  it('answers 409 with a new preview, whose deletion must be confirmed anew', async () => {
    const { api } = await showTab(healing);
    await open('Revert', 2);
    const submit = () => inDialog().getByRole('button', { name: 'Delete' });
    expect(submit()).toBeDisabled();
    await userEvent.click(inDialog().getByRole('checkbox'));
    api.revertFinding.mockImplementationOnce(() =>
      refuse(409, 'It has changed.'),
    );
    await press('Delete');
    expect(await inDialog().findByRole('alert')).toHaveTextContent(
      'It has changed.',
    );
    expect(buttons()).toEqual(['Cancel', 'Preview again']);

    api.revertFinding.mockResolvedValueOnce({
      ...revertPreview([oldFlags]),
      previewId: 'preview-2',
    });
    await press('Preview again');
    expect(submit()).toBeDisabled();
    await userEvent.click(inDialog().getByRole('checkbox'));
    await press('Delete');
    expect(api.revertFinding).toHaveBeenLastCalledWith({
      id: 'old-flags',
      previewId: 'preview-2',
      confirmDeletions: ['old-flags'],
    });
  });

  it('explains what cannot be reverted, and offers no write', async () => {
    const { api } = await showTab(healing);
    api.revertTarget.mockResolvedValue({
      ...revertPreview([]),
      skipped: [{ finding: replicas, reason: 'The field is immutable.' }],
    });
    await revertAll();
    expect(dialog()).toHaveTextContent(
      /Left as it is \(1\).*The field is immutable/,
    );
    expect(buttons()).toEqual(['Close']);
  });

  it('says what is missing, with the config, and asks the backend nothing', async () => {
    const { api } = await showTab(readOnly);
    await open('Revert');
    expect(dialog()).toHaveTextContent(noWriteScope.message);
    expect(dialog().querySelector('pre')?.textContent).toBe(
      noWriteScope.suggestedConfig,
    );
    await press('Close');
    await open('Keep in Git');
    expect(dialog()).toHaveTextContent('Only the owning team may adopt it.');
    expect(api.revertFinding).not.toHaveBeenCalled();
    expect(api.adoptFindings).not.toHaveBeenCalled();
  });
});

describe('Deploy', () => {
  const waiting = { ...replicas, cause: 'git-change' };

  it('is a release of its own, with a preview', async () => {
    const { api } = await showTab({
      ...healing,
      findings: [waiting, { ...missing, cause: 'git-change' }],
    });
    expect(screen.queryByText('Revert')).not.toBeInTheDocument();
    await open('Deploy newest commit');
    expect(dialog()).toHaveTextContent(
      /This is a release.*roll out 4f2a9c1.*Update.*Create/,
    );

    api.deployTarget.mockResolvedValue(done([waiting]));
    await press('Deploy');
    expect(api.deployTarget.mock.calls).toEqual([
      [{ entityRef: ENTITY_REF, target: 'default', dryRun: true }],
      [
        {
          entityRef: ENTITY_REF,
          target: 'default',
          previewId: 'preview-1',
          confirmDeletions: [],
        },
      ],
    ]);
    expect(api.revertTarget).not.toHaveBeenCalled();
    expect(document.activeElement).toHaveTextContent(
      /^Deployed Deployment web\/web/,
    );
  });

  it('is left to Argo CD where that deploys', async () => {
    await showTab({ ...notEnforced, findings: [waiting] });
    expect(screen.getByText('Sync with Argo CD')).toBeInTheDocument();
    expect(screen.queryByText('Deploy newest commit')).not.toBeInTheDocument();
  });
});

describe('Keep in Git', () => {
  it('shows the edit, then opens the pull request', async () => {
    const { api, changeTo } = await showTab(healing);
    await open('Keep in Git');
    expect(dialog().querySelector('pre')?.textContent).toBe(adoption.patch);
    expect(api.adoptFindings.mock.calls).toEqual([
      [{ entityRef: ENTITY_REF, findingIds: ['replicas'], dryRun: true }],
    ]);
    api.adoptFindings.mockResolvedValue({ ...adoption, pullRequest });
    await press('Open pull request');
    expect(api.adoptFindings).toHaveBeenLastCalledWith({
      entityRef: ENTITY_REF,
      findingIds: ['replicas'],
    });
    expect(panel('Changes')).toHaveTextContent('Pull request #12 is open');
    await changeTo({ ...healing, findings: [missing] });
    await waitFor(() =>
      expect(panel('Changes')).not.toHaveTextContent('is open'),
    );
  });

  it('links to an open pull request instead of offering another', async () => {
    await showTab({ ...healing, findings: [history] });
    expect(screen.getByText('Pull request #12').closest('a')).toHaveAttribute(
      'href',
      pullRequest.url,
    );
    expect(screen.queryByText('Keep in Git')).not.toBeInTheDocument();
  });

  it.each([
    [true, 'Download the patch', 'adopt-web.patch', 'nothing else changes'],
    [false, 'Download the YAML', 'adopt-web.yaml', 'could not verify'],
  ])(
    'explains a refusal, with a download (verified: %s)',
    async (verified, button, file, text) => {
      const { api } = await showTab(healing);
      api.adoptFindings.mockResolvedValue({
        ...adoption,
        verified,
        refusal: { message: 'No integration has this host.' },
      });
      await open('Keep in Git');
      expect(dialog()).toHaveTextContent('No integration has this host.');
      expect(dialog()).toHaveTextContent(text);
      expect(buttons()).toEqual(['Close']);
      await press(button);
      expect(download).toHaveBeenLastCalledWith(
        expect.objectContaining({ size: adoption.patch?.length }),
        file,
      );
    },
  );

  it('claims no pull request when the backend opened none', async () => {
    const { api } = await showTab(healing);
    await open('Keep in Git');
    api.adoptFindings.mockResolvedValue({
      ...adoption,
      refusal: { message: 'The branch has moved.' },
    });
    await press('Open pull request');
    expect(inDialog().getByRole('alert')).toHaveTextContent(
      'The branch has moved.',
    );
  });
});

describe('with Argo CD in charge', () => {
  it('warns that a sync overwrites an accepted value', async () => {
    const { api } = await showTab(notEnforced);
    await open('Set-up');
    await open('Sync with Argo CD');
    expect(dialog()).toHaveTextContent(
      /overwrites 1 accepted value.*could not be compared.*Would change \(1\).*spec.replicas.*Would remain \(1\).*spec.paused/,
    );
    api.syncTarget.mockResolvedValue({});
    await press('Ask Argo CD to sync');
    expect(api.syncTarget.mock.calls.flat()).toEqual([
      { entityRef: ENTITY_REF, target: 'default', dryRun: true },
      { entityRef: ENTITY_REF, target: 'default', previewId: 'preview-1' },
    ]);
  });

  it('says that an exception is not enforced, and what to commit', async () => {
    await showTab(notEnforced);
    expect(panel('Status')).toHaveTextContent(
      'Not enforced: No scope lets Drift hold the deployer.',
    );
    expect(panel('Changes')).toHaveTextContent('Not enforced');
    await open('What to commit to enforce it');
    expect(panel('Exceptions')).toHaveTextContent(
      /Not enforced: No scope.*ignoreDifferences/,
    );
  });
});

it('shows the self-heal mode, and why a finding is held', async () => {
  await showTab(healing);
  expect(panel('Status')).toHaveTextContent('self-heal on');
  expect(panel('Changes')).toHaveTextContent(
    'Not healed: A request for an exception is pending',
  );
  await open('Set-up');
  expect(panel('Set-up')).toHaveTextContent(
    /Self-heal is on: .* in the cluster\./,
  );
});

it('lists writes in the journal, and undoes one whose snapshot is kept', async () => {
  const { api } = await showTab(healing, writesJournal);
  await screen.findByText('Healed');
  expect(panel('Journal')).toHaveTextContent(
    /Pull request opened by developer.*pulls\/12.*Healed by Drift.*Reverted by developer.*Sync requested.*Application web\/web/,
  );
  await userEvent.click(inPanel('Journal').getByText('Undo'));
  api.undoWrite.mockResolvedValue(undefined);
  await press('Undo');
  expect(api.undoWrite).toHaveBeenCalledWith({ id: 'write-1' });
  expect(panel('Changes')).toHaveTextContent('was undone');
});

it('locks Undo where its entry says that the reader may not', async () => {
  const undoRefusal = 'Only the owner can undo that';
  await showTab(
    healing,
    writesJournal.map(entry => ({
      ...entry,
      write: entry.write && { ...entry.write, undoRefusal },
    })),
  );
  await userEvent.click(await screen.findByLabelText('Undo (not available)'));
  expect(dialog()).toHaveTextContent(undoRefusal);
});

describe('the emergency switch', () => {
  const whileStopped = { ...healing, writesStopped: stopped };

  it('locks every write to the cluster on the tab', async () => {
    await showTab(whileStopped, writesJournal);
    await screen.findByText('Healed');
    for (const label of ['Revert', 'Undo'])
      for (const button of screen.getAllByText(label))
        expect(button.closest('button')).toHaveAttribute(
          'aria-label',
          `${label} (not available)`,
        );
  });

  it('shows on the card', async () => {
    await renderDrift(<DriftCard />, mockApi(whileStopped));
    expect(panel('Drift')).toHaveTextContent(
      /All writing is stopped.*team-lead.*being upgraded/,
    );
  });

  it.each([
    ['stop', healing, 'Stop all writing', { stopped }, 'Allow writing again'],
    ['allow', whileStopped, 'Allow writing again', {}, 'Stop all writing'],
  ])(
    'lets an admin %s writing, with a reason',
    async (action, shown, label, after, nextLabel) => {
      const api = mockApi(shown);
      await renderDrift(<EmergencySwitch>Links</EmergencySwitch>, api);
      await userEvent.click(await screen.findByText(label));
      expect(inDialog().getByRole('button', { name: label })).toBeDisabled();
      fireEvent.change(screen.getByLabelText('Reason'), {
        target: { value: 'Upgrade' },
      });
      api[`${action}Writes`].mockResolvedValue(after);
      api.getWriteSwitch.mockResolvedValue(after);
      await press(label);
      expect(api[`${action}Writes`]).toHaveBeenCalledWith({
        reason: 'Upgrade',
      });
      await waitFor(() =>
        expect(screen.getByRole('button')).toHaveTextContent(nextLabel),
      );
    },
  );

  it('shows everyone else the notice alone', async () => {
    const api = mockApi(whileStopped);
    api.getViewer.mockResolvedValue({ identities: [], isAdmin: false });
    await renderDrift(<EmergencySwitch>Links</EmergencySwitch>, api);
    await screen.findByText('All writing is stopped');
    expect(screen.queryByRole('button')).not.toBeInTheDocument();
  });
});
