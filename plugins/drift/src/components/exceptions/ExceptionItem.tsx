import type { DriftException, Finding } from 'backstage-plugin-drift-common';
import { useId } from 'react';
import { Disclosure } from '../common/Disclosure';
import { Stack } from '../common/layout';
import { DifferenceList } from '../findings/DifferenceList';
import type { StartTask } from '../tasks/Task';
import { EnforcementNotice } from '../writes/EnforcementNotice';
import { ExceptionActions } from './ExceptionActions';
import { ExceptionHeading } from './ExceptionHeading';
import { ExceptionHistory } from './ExceptionHistory';
import { MovedOnNotice } from './MovedOnNotice';

interface ExceptionItemProps {
  exception: DriftException;
  currentFindings: Finding[];
  onStart: StartTask;
}

export function ExceptionItem({
  exception,
  currentFindings,
  onStart,
}: ExceptionItemProps) {
  const titleId = useId();
  return (
    <li aria-labelledby={titleId}>
      <Stack>
        <div id={titleId}>
          <ExceptionHeading exception={exception} />
        </div>
        <ExceptionHistory exception={exception} />
        <EnforcementNotice exception={exception} />
        <MovedOnNotice
          exception={exception}
          currentFindings={currentFindings}
        />
        {exception.findings.length > 0 && (
          <Disclosure title="Values at the time">
            <DifferenceList differences={exception.findings} />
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
