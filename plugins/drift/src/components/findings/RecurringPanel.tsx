import type { EntityStatus } from 'backstage-plugin-drift-common';
import { count } from '../../model/text';
import { ActionButton } from '../common/ActionButton';
import { Panel } from '../common/Panel';
import { Muted } from '../common/text';
import { FieldHistory } from '../journal/FieldHistory';
import type { StartTask } from '../tasks/Task';
import { DifferenceList } from './DifferenceList';
import { FollowUp } from './FollowUp';
import { RecurrenceSummary } from './RecurrenceSummary';

/** Drift that keeps returning, and is not among the findings at this moment. */
export function RecurringPanel({
  status,
  onStart,
}: {
  status: EntityStatus;
  onStart: StartTask;
}) {
  const open = new Set(status.findings.map(({ id }) => id));
  const dormant = status.recurring?.filter(({ id }) => !open.has(id)) ?? [];
  const { recurringLeftOut } = status;
  if (dormant.length === 0 && !recurringLeftOut) return null;
  return (
    <Panel title="Recurring drift">
      <Muted>
        These fields keep drifting, though they are not findings now. The values
        are the last that differed.
      </Muted>
      <DifferenceList
        differences={dormant}
        note={finding => (
          <>
            <RecurrenceSummary recurrence={finding.recurrence} />
            <FollowUp note={finding.note} />
            {status.mayNote && (
              <div>
                <ActionButton
                  onClick={() => onStart({ type: 'note', finding })}
                >
                  {finding.note ? 'Edit note' : 'Add note'}
                </ActionButton>
              </div>
            )}
            <FieldHistory entityRef={status.entityRef} finding={finding} />
          </>
        )}
      />
      {recurringLeftOut && (
        <Muted>
          Not shown: {count(recurringLeftOut, 'field')}. See the journal.
        </Muted>
      )}
    </Panel>
  );
}
