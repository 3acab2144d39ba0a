import type { DriftException } from 'backstage-plugin-drift-common';
import { awaitsReview } from '../../model/exceptions';
import { KIND_LABELS } from '../../model/text';
import { Badge } from '../common/Badge';
import { Row, Stack } from '../common/layout';
import { ExceptionBadge } from './ExceptionBadge';
import { ExceptionScope } from './ExceptionScope';

interface ExceptionHeadingProps {
  exception: DriftException;
  /** Set where its findings are listed next to it, and need no naming. */
  besideFindings?: boolean;
}

export function ExceptionHeading({
  exception,
  besideFindings,
}: ExceptionHeadingProps) {
  const { kind, renews, previous, breakGlass } = exception;
  return (
    <Stack>
      <Row>
        <ExceptionBadge {...exception} />
        <Badge tone="neutral">{KIND_LABELS[kind]}</Badge>
        {renews && <Badge tone="neutral">Renewal</Badge>}
        {Boolean(previous?.findings.length) && (
          <Badge tone="warning">New value</Badge>
        )}
        {breakGlass && <Badge tone="danger">Break-glass</Badge>}
        {awaitsReview(exception) && <Badge tone="warning">Review due</Badge>}
      </Row>
      {!(besideFindings && kind === 'accept-value') && (
        <div>
          <ExceptionScope exception={exception} />
        </div>
      )}
    </Stack>
  );
}
