import Button from '@material-ui/core/Button';
import Typography from '@material-ui/core/Typography';
import type {
  DriftException,
  Finding,
  Target,
} from 'backstage-plugin-drift-common';
import { useId } from 'react';
import { needsException } from '../../model/exceptions';
import {
  CAUSE_LABELS,
  OBJECT_EXPLANATIONS,
  REPORTED_CAUSE_LABELS,
  REPORTED_OBJECT_EXPLANATIONS,
  TYPE_LABELS,
} from '../../model/text';
import { Badge } from '../common/Badge';
import { Row, Stack } from '../common/layout';
import { Code, Muted } from '../common/text';
import { Ago } from '../common/time';
import { Approval } from '../exceptions/Approval';
import { ExceptionBadge } from '../exceptions/ExceptionBadge';
import { DifferenceValues } from './DifferenceValues';

interface FindingItemProps {
  finding: Finding;
  target: Target;
  /** The exception in force for it. */
  exception?: DriftException;
  /** Absent if the user may not request exceptions. */
  onRequest?: (findings: Finding[]) => void;
}

export function FindingItem({
  finding,
  target: { report, advisory },
  exception,
  onRequest,
}: FindingItemProps) {
  const titleId = useId();
  const causes = report ? REPORTED_CAUSE_LABELS : CAUSE_LABELS;
  const explanations = report
    ? REPORTED_OBJECT_EXPLANATIONS
    : OBJECT_EXPLANATIONS;
  // A manager is the name that a client gave itself, so it is set as code.
  const { manager, writtenAt } = finding;
  const requestButton = onRequest && needsException(finding) && (
    <Button
      size="small"
      color="primary"
      aria-describedby={titleId}
      onClick={() => onRequest([finding])}
    >
      Request exception
    </Button>
  );

  return (
    <li aria-labelledby={titleId}>
      <Stack>
        <div id={titleId}>
          <Badge
            tone={
              advisory || finding.exceptionId || finding.type === 'unmanaged'
                ? 'neutral'
                : 'warning'
            }
          >
            {TYPE_LABELS[finding.type]}
          </Badge>{' '}
          {finding.field ? (
            <Code>{finding.field}</Code>
          ) : (
            (explanations[finding.type] ?? 'The whole resource')
          )}
        </div>
        <DifferenceValues difference={finding} />
        <Row
          end={
            finding.pendingExceptionId ? (
              <ExceptionBadge state="pending" />
            ) : (
              requestButton
            )
          }
        >
          <div>
            <Typography variant="body2">
              {manager ? (
                <>
                  Last written by <Code>{manager}</Code>{' '}
                  {writtenAt && <Ago at={writtenAt} />}
                </>
              ) : (
                !report && 'No writer recorded'
              )}
            </Typography>
            <Muted>
              Cause: {causes[finding.cause]} · first seen{' '}
              <Ago at={finding.firstSeenAt} />
            </Muted>
          </div>
        </Row>
        {exception && (
          <Row>
            <ExceptionBadge state="approved" />
            <Approval exception={exception} />
          </Row>
        )}
      </Stack>
    </li>
  );
}
