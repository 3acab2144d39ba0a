import { useEffect, useRef, useState } from 'react';
import { useRequestCache } from '../../hooks/useAnswer';
import type { Task } from './Task';

const WRITES: Array<Task['type'] | undefined> = [
  'revert',
  'deploy',
  'adopt',
  'adopt-lost',
  'restore',
  'dismiss',
  'sync',
  'undo',
];

/** The open dialog, and what came of the last one. */
export function useTask() {
  const cache = useRequestCache();
  const [task, start] = useState<Task>();
  const [ended, setEnded] = useState<{
    outcome?: string;
    type?: Task['type'];
  }>();
  const wasWrite = WRITES.includes(ended?.type);

  // The button that opened a dialog is gone once its work is done, so the
  // focus goes to where the outcome shows. A note's button stays. A write may
  // have partly failed, so its outcome is scrolled into view.
  const outcomePanel = useRef<HTMLElement>(null);
  useEffect(() => {
    if (ended?.outcome && ended.type !== 'note')
      outcomePanel.current?.focus({ preventScroll: !wasWrite });
  }, [ended, wasWrite]);

  function end(outcome?: string) {
    start(undefined);
    cache.refresh();
    setEnded({ outcome, type: task?.type });
  }

  return {
    task,
    start,
    end,
    outcome: ended?.outcome,
    wasWrite,
    outcomePanel,
  };
}
