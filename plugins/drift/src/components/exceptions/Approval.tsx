import Typography from '@material-ui/core/Typography';
import type { DriftException } from 'backstage-plugin-drift-common';
import { CatalogLink } from '../common/CatalogLink';
import { Moment } from '../common/time';

export function Approval({
  exception: { decidedBy, expiresAt },
}: {
  exception: DriftException;
}) {
  return (
    <Typography variant="body2">
      Approved{' '}
      {decidedBy && (
        <>
          by <CatalogLink entityRef={decidedBy} />
        </>
      )}{' '}
      until <Moment at={expiresAt} />
    </Typography>
  );
}
