import type { EntityStatus } from 'backstage-plugin-drift-common';
import { useEffect, useState } from 'react';
import { type Grounds, stillHolds } from '../../model/outcome';
import type { Task } from '../tasks/Task';
import { useTask } from '../tasks/useTask';

/** Long enough to read. A banner that tells of a failure has no time limit. */
const BANNER_MS = 20_000;

function subjectsOf(task: Task, { findings }: EntityStatus) {
  if ('findings' in task) return task.findings;
  if ('changes' in task) return task.changes;
  return findings.filter(one => 'target' in task && one.target === task.target);
}

/** The dialogs of an entity's card or tab, with an outcome that goes when it stops being true. */
export function useEntityTask(status: EntityStatus | undefined) {
  const { task, start, end, outcome, ...rest } = useTask();
  const [began, setBegan] = useState<EntityStatus>();
  const [grounds, setGrounds] = useState<Grounds>();
  if (grounds && status && !stillHolds(grounds, status)) setGrounds(undefined);

  const hasFailures = outcome?.includes('\n');
  useEffect(() => {
    if (!grounds || hasFailures) return undefined;
    const timer = setTimeout(() => setGrounds(undefined), BANNER_MS);
    return () => clearTimeout(timer);
  }, [grounds, hasFailures]);

  return {
    ...rest,
    task,
    outcome: grounds && outcome,
    start(next: Task) {
      setBegan(status);
      start(next);
    },
    end(text?: string) {
      end(text);
      if (!task || !began) return;
      const isUnfinished =
        task.type === 'adopt' ||
        task.type === 'adopt-lost' ||
        task.type === 'sync' ||
        text?.includes('\n');
      setGrounds({
        before: began.findings,
        bringsBack: task.type === 'undo' || task.type === 'restore',
        awaited: isUnfinished
          ? subjectsOf(task, began).map(({ id }) => id)
          : undefined,
      });
    },
  };
}
