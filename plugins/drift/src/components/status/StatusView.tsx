import Typography from '@material-ui/core/Typography';
import {
  driftStatusReadPermission,
  type EntityStatus,
} from 'backstage-plugin-drift-common';
import type { Failure } from '../../api/failure';
import type { EntityStatusState } from '../../hooks/useEntityStatus';
import { asOutdated } from '../../model/outdated';
import { Loading } from '../common/Loading';
import { Notice } from '../common/Notice';
import { Code, Message } from '../common/text';
import { Moment } from '../common/time';
import { NotSetUp } from './NotSetUp';
import { StatusSummary, type SummaryOptions } from './StatusSummary';

/** The status to draw, if there is one. Old data never passes for current. */
export function displayedStatus({
  loaded,
  failure,
}: EntityStatusState): EntityStatus | undefined {
  if (!loaded?.value.configured) return undefined;
  return failure ? asOutdated(loaded.value) : loaded.value;
}

/** An entity's status, or the reason why there is none. */
export function StatusView({
  state,
  ...options
}: SummaryOptions & { state: EntityStatusState }) {
  const { loaded, failure, refresh } = state;
  const status = displayedStatus(state);

  if (!loaded || !status) {
    if (failure) return <FailureNotice failure={failure} onRetry={refresh} />;
    return loaded ? <NotSetUp /> : <Loading label="Loading the drift status" />;
  }

  return (
    <>
      {failure && (
        <Notice
          tone="warning"
          title="This data is old: it could not be refreshed"
          urgent
          onRetry={refresh}
        >
          <Message>{failure.message}</Message>
          <Typography variant="body2">
            Last known: {loaded.value.sync}, on <Moment at={loaded.at} />.
          </Typography>
        </Notice>
      )}
      <StatusSummary status={status} {...options} />
    </>
  );
}

function FailureNotice({
  failure,
  onRetry,
}: {
  failure: Failure;
  onRetry: () => void;
}) {
  if (failure.type === 'forbidden') {
    return (
      <Notice tone="info" title="You may not see this entity’s drift">
        <Message>{failure.message}</Message>
        <Typography variant="body2">
          Ask a portal admin for the{' '}
          <Code>{driftStatusReadPermission.name}</Code> permission.
        </Typography>
      </Notice>
    );
  }
  return (
    <Notice
      tone="danger"
      title="Could not load the drift status"
      urgent
      onRetry={onRetry}
    >
      <Message>{failure.message}</Message>
      {failure.type === 'not-found' && (
        <Typography variant="body2">
          The entity may have left the catalog, or the portal may lack the Drift
          backend plugin.
        </Typography>
      )}
    </Notice>
  );
}
