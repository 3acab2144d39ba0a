import Typography from '@material-ui/core/Typography';
import {
  DRIFT_PATH_ANNOTATION,
  DRIFT_TARGETS_ANNOTATION,
} from 'backstage-plugin-drift-common';
import { Stack } from '../common/layout';
import { Snippet } from '../common/Snippet';
import { Code, Muted } from '../common/text';

const EXAMPLE = `metadata:
  annotations:
    ${DRIFT_PATH_ANNOTATION}: ./deploy`;

export function NotSetUp() {
  return (
    <Stack>
      <Typography variant="subtitle2" component="p">
        Not set up
      </Typography>
      <Typography variant="body2">
        To compare the cluster with Git, name the folder with this entity’s
        manifests in its <Code>catalog-info.yaml</Code>:
      </Typography>
      <Snippet text={EXAMPLE} copyLabel="Copy the annotation" />
      <Muted>
        For several environments, use <Code>{DRIFT_TARGETS_ANNOTATION}</Code>{' '}
        instead.
      </Muted>
    </Stack>
  );
}
