import { makeStyles } from '@material-ui/core/styles';
import Skeleton from '@material-ui/lab/Skeleton';
import type { TrendPoint } from 'backstage-plugin-drift-common';
import { lazy, Suspense } from 'react';
import { dayLabel, everyDay, TREND_SERIES } from '../../model/fleet';
import { count } from '../../model/text';
import { DataTable } from '../common/DataTable';
import { Disclosure } from '../common/Disclosure';
import { Muted } from '../common/text';

const TrendChart = lazy(() =>
  import('./TrendChart').then(m => ({ default: m.TrendChart })),
);

const HEIGHT = 190;

const useStyles = makeStyles({
  table: { '& thead th': { fontSize: '0.6875rem' } },
});

export function Trend({ trend }: { trend: TrendPoint[] }) {
  const classes = useStyles();
  if (trend.length === 0) return <Muted>No day has been sampled yet.</Muted>;
  const ends = [...new Set([trend[0], trend[trend.length - 1]])];
  const summary = ends
    .map(
      ({ day, open }) => `${count(open, 'open finding')} on ${dayLabel(day)}`,
    )
    .join('; ');
  return (
    <>
      <div
        role="img"
        aria-label={`Chart of findings by day: ${summary}`}
        style={{ height: HEIGHT }}
      >
        <Suspense fallback={<Skeleton variant="rect" height={HEIGHT} />}>
          <TrendChart days={everyDay(trend)} height={HEIGHT} />
        </Suspense>
      </div>
      <Disclosure title="Show as a table">
        <DataTable label="Findings by day" className={classes.table}>
          <thead>
            <tr>
              <th scope="col">Day (UTC)</th>
              {TREND_SERIES.map(({ key, label }) => (
                <th key={key} scope="col">
                  {label}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {[...trend].reverse().map(point => (
              <tr key={point.day}>
                <th scope="row">{dayLabel(point.day)}</th>
                {TREND_SERIES.map(({ key }) => (
                  <td key={key}>{point[key]}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </DataTable>
      </Disclosure>
    </>
  );
}
