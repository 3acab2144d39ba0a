import type { EntityStatus } from 'backstage-plugin-drift-common';
import { useState } from 'react';
import { choicesFor, lockReasons } from '../../model/choices';
import type { Edit } from '../../model/edits';
import { CheckField } from '../common/fields';
import { DividedList, Row } from '../common/layout';
import { ShowMore } from '../common/ShowMore';
import type { StartTask } from '../tasks/Task';
import { Actions, actionsFor, LockReasons } from './Actions';
import { EditItem } from './EditItem';

/** A tick must not pass to a later value of the same field. */
const versionOf = ({ id, findings }: Edit) => `${id} ${findings[0].changedAt}`;

interface EditListProps {
  edits: Edit[];
  status: EntityStatus;
  onStart: StartTask;
}

/** Edits with their choices, which also apply to several ticked ones. */
export function EditList({ edits, status, onStart }: EditListProps) {
  const [ticks, setTicks] = useState<string[]>([]);
  const ticked = edits.filter(edit => ticks.includes(versionOf(edit)));
  const choices = edits.map(({ findings }) => choicesFor(findings, status));
  const offersTicks =
    choices.filter(some => some.some(({ refusal }) => !refusal)).length > 1;

  const [first = [], ...others] = choices.map(lockReasons);
  const explained = first.filter(
    reason => others.length > 0 && others.every(one => one.includes(reason)),
  );

  const tickOf = (edit: Edit) => ({
    checked: ticked.includes(edit),
    onChange: (checked: boolean) =>
      setTicks(
        (checked ? [...ticked, edit] : ticked.filter(one => one !== edit)).map(
          versionOf,
        ),
      ),
  });

  return (
    <>
      {offersTicks && (
        <div
          role="group"
          aria-label="Selected changes"
          style={{ marginLeft: 4 }}
        >
          <Row>
            <CheckField
              label={
                ticked.length > 0
                  ? `${ticked.length} of ${edits.length} selected`
                  : 'Select all'
              }
              checked={ticked.length === edits.length}
              onChange={all => setTicks(all ? edits.map(versionOf) : [])}
            />
            <Actions
              actions={actionsFor(
                ticked.flatMap(({ findings }) => findings),
                status,
              )}
              explained={explained}
              onStart={onStart}
            />
          </Row>
        </div>
      )}
      <ShowMore items={edits} step={10}>
        {shown => (
          <DividedList label="Open changes">
            {shown.map(edit => (
              <EditItem
                key={edit.id}
                edit={edit}
                status={status}
                tick={offersTicks ? tickOf(edit) : undefined}
                explained={explained}
                onStart={onStart}
              />
            ))}
          </DividedList>
        )}
      </ShowMore>
      <LockReasons reasons={explained} />
    </>
  );
}
