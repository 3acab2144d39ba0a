import Skeleton from '@material-ui/lab/Skeleton';

export function Loading({ label }: { label: string }) {
  return (
    <div role="progressbar" aria-label={label}>
      <Skeleton width="35%" height={36} />
      <Skeleton width="80%" />
      <Skeleton width="60%" />
    </div>
  );
}
