import RejectedIcon from '@material-ui/icons/Block';
import ResolvedIcon from '@material-ui/icons/Done';
import PendingIcon from '@material-ui/icons/HourglassEmpty';
import ChangedIcon from '@material-ui/icons/ReportProblemOutlined';
import ExpiredIcon from '@material-ui/icons/TimerOff';
import RevokedIcon from '@material-ui/icons/Undo';
import ApprovedIcon from '@material-ui/icons/VerifiedUser';
import type {
  DriftException,
  ExceptionState,
} from 'backstage-plugin-drift-common';
import { Badge, type BadgeLook } from '../common/Badge';

const LOOKS: Record<ExceptionState, BadgeLook & { label: string }> = {
  pending: { label: 'Awaiting approval', tone: 'warning', icon: PendingIcon },
  approved: { label: 'In force', tone: 'info', icon: ApprovedIcon },
  rejected: { label: 'Rejected', tone: 'danger', icon: RejectedIcon },
  withdrawn: { label: 'Withdrawn', tone: 'neutral', icon: RevokedIcon },
  lapsed: { label: 'Lapsed', tone: 'neutral', icon: PendingIcon },
  revoked: { label: 'Revoked', tone: 'neutral', icon: RevokedIcon },
  expired: { label: 'Expired', tone: 'neutral', icon: ExpiredIcon },
  resolved: { label: 'Resolved', tone: 'success', icon: ResolvedIcon },
};

export function ExceptionBadge({
  state,
  renewedBy,
  changedFindings,
}: Pick<DriftException, 'state' | 'renewedBy' | 'changedFindings'>) {
  if (renewedBy) return <Badge tone="neutral">Replaced</Badge>;
  if (state === 'approved' && changedFindings)
    return (
      <Badge tone="warning" icon={ChangedIcon}>
        Value has changed
      </Badge>
    );
  const { label, ...look } = LOOKS[state];
  return <Badge {...look}>{label}</Badge>;
}
