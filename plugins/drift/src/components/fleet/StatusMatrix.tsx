import { makeStyles } from '@material-ui/core/styles';
import type { FleetPage, SyncStatus } from 'backstage-plugin-drift-common';
import { NO_HEALTH, SYNC_ORDER } from 'backstage-plugin-drift-common';
import { useIsNarrow } from '../../hooks/useIsNarrow';
import { countIn } from '../../model/fleet';
import { count } from '../../model/text';
import { Badge } from '../common/Badge';
import { DataTable } from '../common/DataTable';
import { Muted } from '../common/text';
import { type Tone, toneStyles } from '../common/tones';
import { SYNC_LOOKS } from '../status/StatusBadges';
import type { FleetState } from './useFleetState';

const HEALTH_COLUMNS = [
  'Healthy',
  'Progressing',
  'Suspended',
  'Missing',
  'Degraded',
  'Unknown',
  NO_HEALTH,
];

const useStyles = makeStyles(theme => ({
  ...toneStyles(theme),
  table: {
    '&& th, && td': { padding: 3 },
    '&& thead th': { fontSize: '0.6875rem', textAlign: 'center' },
    '&& tbody tr': { border: 0 },
  },
  turned: {
    '&& th, && td': { padding: 2 },
    '&& th[scope]': { fontSize: '0.625rem' },
  },
  cell: {
    width: '100%',
    minWidth: '2.25rem',
    padding: theme.spacing(1, 0.5),
    border: 0,
    borderRadius: theme.shape.borderRadius,
    font: 'inherit',
    fontWeight: 700,
    cursor: 'pointer',
    '&:hover': { boxShadow: 'inset 0 0 0 1px' },
    '&[aria-pressed=true]': { boxShadow: 'inset 0 0 0 3px' },
  },
  empty: {
    background: 'none',
    color: theme.palette.text.secondary,
    fontWeight: 400,
  },
}));

interface Heading {
  label: string;
  sync?: SyncStatus;
  health?: string;
}

/** Green is for what is known to be well in both respects. */
function toneOf(sync: SyncStatus, health?: string): Tone {
  if (health === 'Degraded') return 'danger';
  if (health === 'Missing') return 'warning';
  const { tone } = SYNC_LOOKS[sync];
  if (!health) return 'neutral';
  return tone === 'success' && health !== 'Healthy' && health !== NO_HEALTH
    ? 'neutral'
    : tone;
}

export function StatusMatrix({
  matrix,
  state: { filter, change },
}: {
  matrix: FleetPage['matrix'];
  state: FleetState;
}) {
  const classes = useStyles();
  const isNarrow = useIsNarrow('sm');
  const healths = HEALTH_COLUMNS.filter(
    health =>
      health === 'Healthy' ||
      health === 'Degraded' ||
      filter.health.includes(health) ||
      countIn(matrix, undefined, health) > 0,
  );

  const bySync = SYNC_ORDER.map(sync => ({ label: sync, sync }));
  const byHealth = [
    ...healths.map(health => ({ label: healthLabel(health), health })),
    { label: 'All' },
  ];
  // Up to eight columns do not fit in a narrow window, but four do.
  const [rows, columns]: Heading[][] = isNarrow
    ? [byHealth, bySync]
    : [bySync, byHealth];
  const width = `${100 / columns.length}%`;

  function cell(sync: SyncStatus, health?: string) {
    const amount = countIn(matrix, sync, health);
    const pressed =
      filter.sync.join() === sync && filter.health.join() === (health ?? '');
    return (
      <td key={`${sync} ${health}`}>
        <button
          type="button"
          className={`${classes.cell} ${amount ? classes[toneOf(sync, health)] : classes.empty}`}
          aria-label={`${count(amount, 'service')}: ${sync}, ${health ? healthLabel(health) : 'any health'}`}
          aria-pressed={pressed}
          onClick={() =>
            change(pressed ? { sync: [], health: [] } : { sync, health })
          }
        >
          {amount.toLocaleString('en-US')}
        </button>
      </td>
    );
  }

  return (
    <>
      <DataTable
        label="Services by sync and health"
        className={`${classes.table} ${isNarrow ? classes.turned : ''}`}
      >
        <thead>
          <tr>
            <td />
            {columns.map(({ label }) => (
              <th key={label} scope="col" style={{ width }}>
                {label}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(row => (
            <tr key={row.label}>
              <th scope="row" style={{ width: 1 }}>
                {row.sync ? (
                  <Badge {...SYNC_LOOKS[row.sync]}>{row.label}</Badge>
                ) : (
                  row.label
                )}
              </th>
              {row.sync
                ? columns.map(({ health }) => cell(row.sync!, health))
                : SYNC_ORDER.map(sync => cell(sync, row.health))}
            </tr>
          ))}
        </tbody>
      </DataTable>
      <Muted>Choose a number to list its services.</Muted>
    </>
  );
}

export function healthLabel(health: string): string {
  return health === NO_HEALTH ? 'No health' : health;
}
