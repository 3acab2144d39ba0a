import Box from '@material-ui/core/Box';
import Typography from '@material-ui/core/Typography';
import type { ReactNode } from 'react';
import { useApiQuery, useIsAdmin } from '../../hooks/useApiQuery';
import { ActionButton } from '../common/ActionButton';
import { Stack } from '../common/layout';
import { Muted } from '../common/text';
import { TaskDialog } from '../tasks/TaskDialog';
import { useTask } from '../tasks/useTask';
import { WritesStoppedNotice } from './WritesStoppedNotice';

/** Puts an admin's switch beside `children`, and below them, for everyone, that writing is stopped. */
export function EmergencySwitch({ children }: { children: ReactNode }) {
  const isAdmin = useIsAdmin();
  const { task, start, end, outcome } = useTask();
  const { value, failure } = useApiQuery('getWriteSwitch', {});
  // In doubt it offers to stop, which is the safe way.
  const action = value?.stopped && !failure ? 'allow' : 'stop';
  const button = (
    <ActionButton
      variant="outlined"
      onClick={() => start({ type: 'switch', action })}
    >
      {action === 'stop' ? 'Stop all writing' : 'Allow writing again'}
    </ActionButton>
  );
  return (
    <Stack gap={1.5}>
      <Box
        display="flex"
        flexWrap="wrap"
        alignItems="baseline"
        justifyContent="space-between"
        gridGap={8}
      >
        {children}
        {isAdmin && button}
      </Box>
      {isAdmin && failure && (
        <Muted>
          Could not tell whether writing is stopped: {failure.message}
        </Muted>
      )}
      <WritesStoppedNotice stopped={value?.stopped} />
      <Typography variant="srOnly" role="status">
        {outcome}
      </Typography>
      <TaskDialog task={task} onClose={end} />
    </Stack>
  );
}
