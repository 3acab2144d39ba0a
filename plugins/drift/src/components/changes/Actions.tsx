import Typography from '@material-ui/core/Typography';
import type { EntityStatus, Finding } from 'backstage-plugin-drift-common';
import { type Lockable, choicesFor, lockReasons } from '../../model/choices';
import { Stack, Together } from '../common/layout';
import type { StartTask, Task } from '../tasks/Task';
import { TaskButton } from '../tasks/TaskButton';

export interface Action extends Lockable {
  task: Task;
}

export function actionsFor(
  findings: Finding[],
  status: EntityStatus,
): Action[] {
  return choicesFor(findings, status).map(({ label, refusal, ...task }) => ({
    label,
    refusal,
    task: { ...task, status },
  }));
}

export function LockReasons({ reasons }: { reasons: string[] }) {
  return (
    <Stack gap={0}>
      {reasons.map(reason => (
        <Typography key={reason} variant="caption" color="textSecondary">
          {reason}
        </Typography>
      ))}
    </Stack>
  );
}

interface ActionsProps {
  actions: Action[];
  /** The id of the text that says what they act on. */
  describedBy?: string;
  /** Reasons that the page gives once for several rows. */
  explained?: string[];
  onStart: StartTask;
}

/** A row of buttons, and below it why any of them is locked. */
export function Actions({
  actions,
  describedBy,
  explained = [],
  onStart,
}: ActionsProps) {
  if (actions.length === 0) return null;
  return (
    <Stack gap={0.5}>
      <Together>
        {actions.map(action => (
          <TaskButton
            key={action.label}
            variant="outlined"
            aria-describedby={describedBy}
            onStart={onStart}
            {...action}
          />
        ))}
      </Together>
      <LockReasons
        reasons={lockReasons(actions).filter(one => !explained.includes(one))}
      />
    </Stack>
  );
}
