import { type DriftException, isOpen } from 'backstage-plugin-drift-common';
import { useId } from 'react';
import { Disclosure } from '../common/Disclosure';
import { Stack } from '../common/layout';
import type { StartTask } from '../tasks/Task';
import { ExceptionActions } from './ExceptionActions';
import { ExceptionHeading } from './ExceptionHeading';
import { ExceptionHistory } from './ExceptionHistory';
import { ExceptionNotices } from './ExceptionNotices';
import { ExceptionValues } from './ExceptionValues';
import { PauseChanges, wasInForce } from './PauseChanges';

interface ExceptionItemProps {
  exception: DriftException;
  onStart: StartTask;
}

export function ExceptionItem({ exception, onStart }: ExceptionItemProps) {
  const titleId = useId();
  return (
    <li aria-labelledby={titleId}>
      <Stack>
        <div id={titleId}>
          <ExceptionHeading exception={exception} />
        </div>
        <ExceptionHistory exception={exception} />
        <ExceptionNotices exception={exception} />
        {exception.findings.length > 0 && (
          <Disclosure
            title={isOpen(exception) ? 'Values' : 'Values at the time'}
          >
            <ExceptionValues exception={exception} />
          </Disclosure>
        )}
        {wasInForce(exception) && (
          <Disclosure title="What was done">
            <PauseChanges exception={exception} onStart={onStart} />
          </Disclosure>
        )}
        <ExceptionActions
          exception={exception}
          describedBy={titleId}
          onStart={onStart}
        />
      </Stack>
    </li>
  );
}
