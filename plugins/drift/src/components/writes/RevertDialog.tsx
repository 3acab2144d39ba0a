import { useApi } from '@backstage/core-plugin-api';
import Typography from '@material-ui/core/Typography';
import type {
  EntityStatus,
  RevertRequest,
} from 'backstage-plugin-drift-common';
import { driftApiRef } from '../../api/DriftApi';
import { inEnvironment, resourceLabel } from '../../model/text';
import type { RevertScope } from '../../model/writes';
import { Notice } from '../common/Notice';
import { Code, Quote } from '../common/text';
import { shortRevision } from '../status/Revision';
import type { EndTask } from '../tasks/Task';
import { StepsDialog } from './StepsDialog';

function titleOf(scope: RevertScope): string {
  if ('finding' in scope)
    return `Revert one finding${inEnvironment(scope.finding.target)}`;
  return `Revert ${scope.resource ? resourceLabel(scope.resource) : 'all'}${inEnvironment(scope.target)}`;
}

interface RevertDialogProps {
  status: EntityStatus;
  scope: RevertScope;
  onClose: EndTask;
}

export function RevertDialog({ status, scope, onClose }: RevertDialogProps) {
  const { target } = 'finding' in scope ? scope.finding : scope;
  const pause = status.exceptions.find(
    ({ kind, state, target: paused }) =>
      kind === 'pause' && state === 'approved' && paused === target,
  );
  const api = useApi(driftApiRef);

  function revert(request: RevertRequest) {
    if ('finding' in scope)
      return api.revertFinding({ id: scope.finding.id, ...request });
    return api.revertTarget({
      entityRef: status.entityRef,
      ...scope,
      ...request,
    });
  }

  return (
    <StepsDialog
      title={titleOf(scope)}
      verb="Revert"
      send={revert}
      onClose={onClose}
      introduce={revision => (
        <>
          {pause && (
            <Notice
              tone="warning"
              title="Self-heal is paused here, so someone may need these values"
            >
              <Quote>{pause.reason}</Quote>
            </Notice>
          )}
          <Typography variant="body2">
            The cluster accepted these writes in a dry run. They restore what
            was deployed
            {revision && (
              <>
                {' '}
                from <Code>{shortRevision(revision)}</Code>
              </>
            )}{' '}
            and change nothing else. You can undo them from the journal.
          </Typography>
        </>
      )}
    />
  );
}
