import { useApi } from '@backstage/core-plugin-api';
import Typography from '@material-ui/core/Typography';
import type { Adoption, Finding } from 'backstage-plugin-drift-common';
import { driftApiRef } from '../../api/DriftApi';
import { fieldLabel } from '../../model/text';
import { Notice } from '../common/Notice';
import { RefusalDetails } from '../common/RefusalDetails';
import { Code, Muted } from '../common/text';
import type { EndTask } from '../tasks/Task';
import { Patch } from './Patch';
import { PreviewDialog } from './PreviewDialog';
import { PullRequestLink } from './PullRequestLink';

export function AdoptDialog({
  finding,
  onClose,
}: {
  finding: Finding;
  onClose: EndTask;
}) {
  const api = useApi(driftApiRef);

  async function open() {
    const { pullRequest, refusal } = await api.adoptFinding({ id: finding.id });
    if (!pullRequest)
      throw new Error(refusal?.message ?? 'No pull request was opened.');
    onClose(
      `Pull request #${pullRequest.number} is open. Merging it resolves the finding.`,
    );
  }

  const action = ({ verified, refusal, pullRequest }: Adoption) =>
    verified && !refusal && !pullRequest
      ? { label: 'Open pull request', run: open }
      : undefined;

  return (
    <PreviewDialog
      title="Adopt into Git"
      load={() => api.adoptFinding({ id: finding.id, dryRun: true })}
      action={action}
      onCancel={() => onClose()}
    >
      {({
        adopts = [finding],
        repository,
        branch,
        patch,
        verified,
        refusal,
        pullRequest,
      }) => (
        <>
          <div>
            <Typography variant="body2">
              Makes Git match the cluster in:
            </Typography>
            {adopts.map(fieldLabel).map(label => (
              <Typography key={label} variant="body2">
                <Code>{label}</Code>
              </Typography>
            ))}
          </div>
          <PullRequestLink pullRequest={pullRequest} />
          {refusal && (
            <Notice tone="warning" title="Drift cannot open a pull request">
              <RefusalDetails refusal={refusal} />
            </Notice>
          )}
          {verified && !patch && (
            <Typography variant="body2">
              Drift rendered the source with its edit: it matches, and nothing
              else changes. There is no patch, since it would show a line that
              may hold a secret. Read the edit in the pull request.
            </Typography>
          )}
          {patch && (
            <>
              <div>
                <Typography variant="body2">
                  {verified
                    ? 'Drift rendered the source with this edit: it matches, and nothing else changes.'
                    : 'This is YAML to start from. Drift could not verify it, so check it before you commit it.'}
                </Typography>
                {repository && (
                  <Muted>
                    Repository <Code>{repository}</Code>
                    {branch && (
                      <>
                        , branch <Code>{branch}</Code>
                      </>
                    )}
                  </Muted>
                )}
              </div>
              <Patch
                text={patch}
                isDiff={verified}
                name={`adopt-${finding.resource.name}`}
              />
            </>
          )}
        </>
      )}
    </PreviewDialog>
  );
}
