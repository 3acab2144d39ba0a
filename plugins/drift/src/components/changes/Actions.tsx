import type { EntityStatus, Finding } from 'backstage-plugin-drift-common';
import { type Lockable, choicesFor, lockReasons } from '../../model/choices';
import { Stack, Together } from '../common/layout';
import { Muted } from '../common/text';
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
      {lockReasons(actions)
        .filter(reason => !explained.includes(reason))
        .map(reason => (
          <Muted key={reason}>{reason}</Muted>
        ))}
    </Stack>
  );
}
