import Button from '@material-ui/core/Button';
import TextField from '@material-ui/core/TextField';
import type { EntityStatus } from 'backstage-plugin-drift-common';
import { driftLimits } from 'backstage-plugin-drift-common';
import { type ReactNode, useId, useState } from 'react';
import { needsException } from '../../model/exceptions';
import { filterFindings } from '../../model/findings';
import { DividedList } from '../common/layout';
import { Notice } from '../common/Notice';
import { Panel } from '../common/Panel';
import { Message } from '../common/text';
import type { StartTask } from '../tasks/Task';
import { TargetFindings } from './TargetFindings';

const MIN_FINDINGS_FOR_FILTER = 6;

interface FindingsPanelProps {
  status: EntityStatus;
  /** What came of the user's last write. */
  outcome?: ReactNode;
  onStart: StartTask;
}

export function FindingsPanel({
  status,
  outcome,
  onStart,
}: FindingsPanelProps) {
  const filterId = useId();
  const [filter, setFilter] = useState('');
  const { targets, requestRefusal } = status;
  const findings = filterFindings(status.findings, filter);
  const requestable = findings.filter(needsException);
  const batch = requestable.slice(0, driftLimits.mostFindingsPerException);

  const requestAll = !requestRefusal && batch.length > 1 && (
    <Button
      size="small"
      variant="outlined"
      color="primary"
      onClick={() => onStart({ type: 'accept-value', status, findings: batch })}
    >
      Request one exception for{' '}
      {batch.length < requestable.length && 'the first '}
      {batch.length} findings
    </Button>
  );

  return (
    <Panel title="Findings" action={requestAll}>
      {outcome}
      {requestRefusal && requestable.length > 0 && (
        <Notice tone="info" title="You cannot request an exception">
          <Message>{requestRefusal}</Message>
        </Notice>
      )}
      {(filter || status.findings.length >= MIN_FINDINGS_FOR_FILTER) && (
        <TextField
          id={filterId}
          type="search"
          variant="outlined"
          size="small"
          label="Filter findings"
          placeholder="Object, field, type, writer or environment"
          helperText={
            filter && `${findings.length} of ${status.findings.length} match`
          }
          FormHelperTextProps={{ role: 'status' }}
          value={filter}
          onChange={event => setFilter(event.target.value)}
        />
      )}
      <DividedList>
        {targets.map(target => (
          <li key={target.name}>
            <TargetFindings
              target={target}
              titled={targets.length > 1}
              findings={findings.filter(
                finding => finding.target === target.name,
              )}
              filtered={filter !== ''}
              status={status}
              onStart={onStart}
            />
          </li>
        ))}
      </DividedList>
    </Panel>
  );
}
