import ProgressingIcon from '@material-ui/icons/Autorenew';
import DegradedIcon from '@material-ui/icons/BrokenImage';
import SyncedIcon from '@material-ui/icons/CheckCircle';
import HealthyIcon from '@material-ui/icons/Favorite';
import UnknownIcon from '@material-ui/icons/HelpOutline';
import SuspendedIcon from '@material-ui/icons/PauseCircleOutline';
import MissingIcon from '@material-ui/icons/RemoveCircleOutline';
import OutOfSyncIcon from '@material-ui/icons/SyncProblem';
import ExceptedIcon from '@material-ui/icons/VerifiedUser';
import type {
  HealthStatus,
  SyncStatus,
  Target,
} from 'backstage-plugin-drift-common';
import { Badge, type BadgeLook, type BadgeSize } from '../common/Badge';

const SYNC_LOOKS: Record<SyncStatus, BadgeLook> = {
  Synced: { tone: 'success', icon: SyncedIcon },
  OutOfSync: { tone: 'warning', icon: OutOfSyncIcon },
  Excepted: { tone: 'info', icon: ExceptedIcon },
  Unknown: { tone: 'neutral', icon: UnknownIcon },
};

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
  targets: Target[];
  size?: BadgeSize;
}

export function StatusBadges({
  subject: { sync, health, advisory },
  targets,
  size,
}: StatusBadgesProps) {
  const notCompared = targets.flatMap(target => target.notCompared).length;
  return (
    <>
      <Badge {...SYNC_LOOKS[sync]} size={size}>
        {notCompared > 0 && sync !== 'Unknown'
          ? `${sync}, ${notCompared} not compared`
          : sync}
      </Badge>{' '}
      {advisory && (
        <Badge tone="neutral" size={size}>
          Advisory
        </Badge>
      )}
      {health && (
        <Badge {...HEALTH_LOOKS[health]} size={size}>
          {health === 'Unknown' ? 'Health unknown' : health}
        </Badge>
      )}
    </>
  );
}
