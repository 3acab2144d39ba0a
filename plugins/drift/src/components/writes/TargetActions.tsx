import type { EntityStatus, Target } from 'backstage-plugin-drift-common';
import { inEnvironment } from '../../model/text';
import { writeRefusal } from '../../model/writes';
import { Row } from '../common/layout';
import type { StartTask } from '../tasks/Task';
import { TaskButton } from '../tasks/TaskButton';

interface TargetActionsProps {
  target: Target;
  status: EntityStatus;
  onStart: StartTask;
}

/** The writes that concern a whole target. */
export function TargetActions({ target, status, onStart }: TargetActionsProps) {
  const { name, deployer, report } = target;
  const { entityRef } = status;
  const open = status.findings.filter(
    finding =>
      finding.target === name &&
      finding.type !== 'unmanaged' &&
      !finding.exceptionId,
  );
  const undeployed = open.filter(({ cause }) => cause === 'git-change');
  const offersRevert =
    !report && open.length > 1 && undeployed.length < open.length;
  const mayBeBehind =
    undeployed.length > 0 ||
    open.some(({ cause }) => cause === 'unknown') ||
    (open.length > 0 && target.deployedRevision !== target.revision);
  const offersDeploy = !report && !deployer && mayBeBehind;
  if (!offersRevert && !offersDeploy && !deployer) return null;
  const where = status.targets.length > 1 ? inEnvironment(name) : '';
  return (
    <Row>
      {offersRevert && (
        <TaskButton
          label={`Revert all${where}`}
          variant="outlined"
          task={{
            type: 'revert',
            status,
            scope: { target: name },
          }}
          refusal={writeRefusal(status, target.revertRefusal)}
          onStart={onStart}
        />
      )}
      {offersDeploy && (
        <TaskButton
          label={`Deploy newest commit${where}`}
          variant="outlined"
          task={{ type: 'deploy', entityRef, target: name }}
          refusal={writeRefusal(status, target.deployRefusal)}
          onStart={onStart}
        />
      )}
      {deployer && (
        <TaskButton
          label={`Sync with ${deployer.name}`}
          variant="outlined"
          task={{ type: 'sync', entityRef, target: name, tool: deployer.name }}
          refusal={writeRefusal(status, target.syncRefusal)}
          onStart={onStart}
        />
      )}
    </Row>
  );
}
