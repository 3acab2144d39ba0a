import ProgressingIcon from '@material-ui/icons/Autorenew';
import DegradedIcon from '@material-ui/icons/BrokenImage';
import SyncedIcon from '@material-ui/icons/CheckCircle';
import HealthyIcon from '@material-ui/icons/Favorite';
import UnknownIcon from '@material-ui/icons/HelpOutline';
import ReleaseIcon from '@material-ui/icons/LocalShippingOutlined';
import SuspendedIcon from '@material-ui/icons/PauseCircleOutline';
import NotPausedIcon from '@material-ui/icons/PlayCircleOutline';
import MissingIcon from '@material-ui/icons/RemoveCircleOutline';
import OutOfSyncIcon from '@material-ui/icons/SyncProblem';
import OverBudgetIcon from '@material-ui/icons/Timer';
import ExceptedIcon from '@material-ui/icons/VerifiedUser';
import type {
  Finding,
  HealthStatus,
  SyncStatus,
  Target,
} from 'backstage-plugin-drift-common';
import { onlyAwaitRelease } from '../../model/edits';
import { Badge, type BadgeLook, type BadgeSize } from '../common/Badge';

export const SYNC_LOOKS: Record<SyncStatus, BadgeLook> = {
  Synced: { tone: 'success', icon: SyncedIcon },
  OutOfSync: { tone: 'warning', icon: OutOfSyncIcon },
  Excepted: { tone: 'info', icon: ExceptedIcon },
  Unknown: { tone: 'neutral', icon: UnknownIcon },
};

export const RELEASE_LOOK = {
  tone: 'info',
  icon: ReleaseIcon,
  children: 'Release on its way',
} as const;

const HEALTH_LOOKS: Record<HealthStatus, BadgeLook> = {
  Healthy: { tone: 'success', icon: HealthyIcon },
  Progressing: { tone: 'info', icon: ProgressingIcon },
  Suspended: { tone: 'neutral', icon: SuspendedIcon },
  Missing: { tone: 'warning', icon: MissingIcon },
  Degraded: { tone: 'danger', icon: DegradedIcon },
  Unknown: { tone: 'neutral', icon: UnknownIcon },
};

interface StatusBadgesProps {
  subject: { sync: SyncStatus; health?: HealthStatus; advisory?: boolean };
  /** The targets that the subject sums up. */
  targets?: Target[];
  /** The entity's, to tell a release from drift. */
  findings?: Finding[];
  size?: BadgeSize;
}

export function StatusBadges({
  subject: { sync, health, advisory },
  targets = [],
  findings = [],
  size,
}: StatusBadgesProps) {
  const notCompared = targets.flatMap(target => target.notCompared).length;
  const counted = targets.filter(target => advisory || !target.advisory);
  const isRelease =
    sync === 'OutOfSync' &&
    onlyAwaitRelease(
      findings.filter(one => counted.some(({ name }) => name === one.target)),
    );
  const verdict = isRelease ? RELEASE_LOOK.children : sync;
  return (
    <>
      <Badge {...(isRelease ? RELEASE_LOOK : SYNC_LOOKS[sync])} size={size}>
        {notCompared > 0 && sync !== 'Unknown'
          ? `${verdict}, ${notCompared} not compared`
          : verdict}
      </Badge>{' '}
      {advisory && (
        <Badge tone="neutral" size={size}>
          Advisory
        </Badge>
      )}
      {health && <HealthBadge health={health} size={size} />}
      {targets.some(({ pause }) => pause && !pause.obstacle) && (
        <Badge tone="info" icon={SuspendedIcon} size={size}>
          Paused
        </Badge>
      )}
      {targets.some(({ pause }) => pause?.obstacle) && (
        <Badge tone="warning" icon={NotPausedIcon} size={size}>
          Not paused
        </Badge>
      )}
      {targets.some(({ overBudget }) => overBudget) && (
        <OverBudgetBadge size={size} />
      )}
    </>
  );
}

export function OverBudgetBadge({ size }: { size?: BadgeSize }) {
  return (
    <Badge tone="danger" icon={OverBudgetIcon} size={size}>
      Over budget
    </Badge>
  );
}

export function HealthBadge({
  health,
  size,
}: {
  health: HealthStatus;
  size?: BadgeSize;
}) {
  return (
    <Badge {...HEALTH_LOOKS[health]} size={size}>
      {health === 'Unknown' ? 'Health unknown' : health}
    </Badge>
  );
}
