import Button from '@material-ui/core/Button';
import Typography from '@material-ui/core/Typography';
import type { DriftException, Finding } from 'backstage-plugin-drift-common';
import { useId } from 'react';
import { needsException } from '../../model/exceptions';
import {
  CAUSE_LABELS,
  OBJECT_EXPLANATIONS,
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
  /** The exception in force for it. */
  exception?: DriftException;
  /** Absent if the user may not request exceptions. */
  onRequest?: (findings: Finding[]) => void;
}

export function FindingItem({
  finding,
  exception,
  onRequest,
}: FindingItemProps) {
  const titleId = useId();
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
              finding.exceptionId || finding.type === 'unmanaged'
                ? 'neutral'
                : 'warning'
            }
          >
            {TYPE_LABELS[finding.type]}
          </Badge>{' '}
          {finding.field ? (
            <Code>{finding.field}</Code>
          ) : (
            OBJECT_EXPLANATIONS[finding.type]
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
                'No writer recorded'
              )}
            </Typography>
            <Muted>
              Cause: {CAUSE_LABELS[finding.cause]} · first seen{' '}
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
