import Paper from '@material-ui/core/Paper';
import Typography from '@material-ui/core/Typography';
import type { Difference, Resolution } from 'backstage-plugin-drift-common';
import { fieldLabel } from '../../model/text';
import { Stack } from '../common/layout';
import { Notice } from '../common/Notice';
import { Code } from '../common/text';
import { DifferenceValues } from '../findings/DifferenceValues';

export function LostHotfix({
  lost,
  resolution,
}: {
  lost: Difference;
  resolution?: Resolution;
}) {
  return (
    <Notice
      tone="danger"
      title={
        resolution === 'healed'
          ? 'Self-heal undid a hotfix'
          : 'A deployment overwrote a hotfix'
      }
    >
      <Typography variant="body2">
        <Code>{fieldLabel(lost)}</Code> was as shown under Live. If that is
        still needed, restore it or put it in Git on the service’s Drift tab.
      </Typography>
      <Paper elevation={0} style={{ padding: 8 }}>
        <Stack>
          <DifferenceValues difference={lost} />
        </Stack>
      </Paper>
    </Notice>
  );
}
