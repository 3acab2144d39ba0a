import Typography from '@material-ui/core/Typography';
import type { Target, TargetProblem } from 'backstage-plugin-drift-common';
import { Notice } from '../common/Notice';
import { SuggestedConfig } from '../common/RefusalDetails';
import { Message } from '../common/text';
import { Ago } from '../common/time';

const TITLES: Record<TargetProblem['type'], string> = {
  config: 'The set-up needs fixing',
  scope: 'Not allowed by the portal’s scopes',
  claim: 'The namespace is not confirmed as this service’s',
  source: 'Could not read the manifests',
  cluster: 'Could not read the cluster',
  report: 'The last report is incomplete',
  stale: 'Not checked lately',
  pending: 'Waiting for the first check',
};

/** Why a target is Unknown, if it is. */
export function ProblemNotice({
  target: { problem, lastGood },
}: {
  target: Target;
}) {
  if (!problem) return null;
  return (
    <Notice
      tone={problem.type === 'pending' ? 'info' : 'warning'}
      title={TITLES[problem.type]}
    >
      <Message>{problem.message}</Message>
      {lastGood && (
        <Typography variant="body2">
          Last good result:{' '}
          {[lastGood.sync, lastGood.health].filter(Boolean).join(', ')},{' '}
          <Ago at={lastGood.checkedAt} />.
        </Typography>
      )}
      <SuggestedConfig text={problem.suggestedConfig} />
    </Notice>
  );
}
