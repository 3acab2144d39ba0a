import Typography from '@material-ui/core/Typography';
import type {
  DriftException,
  EntityStatus,
} from 'backstage-plugin-drift-common';
import { type Edit, exceptionsOf } from '../../model/edits';
import { Badge } from '../common/Badge';
import { Row } from '../common/layout';
import { Approval } from '../exceptions/Approval';
import { ExceptionBadge } from '../exceptions/ExceptionBadge';

function Coverage({
  edit: { findings },
  exception: { id },
}: {
  edit: Edit;
  exception: DriftException;
}) {
  const { length } = findings.filter(one =>
    [one.exceptionId, one.pendingExceptionId].includes(id),
  );
  return length > 0 && length < findings.length ? (
    <Typography variant="body2">
      ({length} of {findings.length} fields)
    </Typography>
  ) : null;
}

/** How an edit's exceptions stand. */
export function EditState({
  edit,
  status,
}: {
  edit: Edit;
  status: EntityStatus;
}) {
  return (
    <>
      {exceptionsOf(edit, status).map(exception => (
        <Row key={exception.id}>
          <ExceptionBadge state={exception.state} />
          {exception.enforcement?.enforced === false && (
            <Badge tone="warning">Not enforced</Badge>
          )}
          {exception.state === 'approved' && <Approval exception={exception} />}
          <Coverage edit={edit} exception={exception} />
        </Row>
      ))}
    </>
  );
}
