import Typography from '@material-ui/core/Typography';
import type { LastSync } from 'backstage-plugin-drift-common';
import { shortRef } from '../../model/text';
import { Notice } from '../common/Notice';
import { Message } from '../common/text';
import { Ago } from '../common/time';

export const hasFailed = (sync?: LastSync) =>
  sync?.phase === 'Failed' || sync?.phase === 'Error';

export function LastSyncLine(sync: LastSync) {
  const { phase, message, at, by } = sync;
  const when = (
    <>
      <Ago at={at} />
      {by && `, started by ${by.startsWith('user:') ? shortRef(by) : by}`}
    </>
  );
  if (hasFailed(sync))
    return (
      <Notice tone="danger" title="The last sync failed">
        <Typography variant="body2">{when}</Typography>
        <Message>{message}</Message>
      </Notice>
    );
  return (
    <Typography variant="body2">
      Last sync: {phase}, {when}
      {phase !== 'Succeeded' && message && `: ${message}`}
    </Typography>
  );
}
