import { stringifyEntityRef } from '@backstage/catalog-model';
import { useEntity } from '@backstage/plugin-catalog-react';
import { makeStyles } from '@material-ui/core/styles';
import { useEffect, useRef, useState } from 'react';
import { useEntityStatus } from '../hooks/useEntityStatus';
import { DriftTheme } from './common/DriftTheme';
import { Stack } from './common/layout';
import { Panel } from './common/Panel';
import { type Decision, DecisionDialog } from './exceptions/DecisionDialog';
import { ExceptionsPanel } from './exceptions/ExceptionsPanel';
import { type RequestDraft, RequestDialog } from './exceptions/RequestDialog';
import { FindingsPanel } from './findings/FindingsPanel';
import { JournalPanel } from './journal/JournalPanel';
import { displayedStatus, StatusView } from './status/StatusView';

const useStyles = makeStyles(theme => ({
  columns: {
    display: 'grid',
    gap: theme.spacing(3),
    alignItems: 'start',
    [theme.breakpoints.up('md')]: {
      gridTemplateColumns: 'minmax(20rem, 1fr) 2fr',
    },
  },
}));

export function DriftContent() {
  const entityRef = stringifyEntityRef(useEntity().entity);
  return (
    <DriftTheme>
      {/* Filters, pages and drafts belong to one entity. */}
      <EntityDrift key={entityRef} entityRef={entityRef} />
    </DriftTheme>
  );
}

function EntityDrift({ entityRef }: { entityRef: string }) {
  const classes = useStyles();
  const state = useEntityStatus(entityRef);
  const status = displayedStatus(state);
  const [draft, setDraft] = useState<RequestDraft>();
  const [decision, setDecision] = useState<Decision>();

  // The button that opened a dialog is gone once its work is done, so the
  // focus goes to where the outcome shows.
  const exceptionsPanel = useRef<HTMLElement>(null);
  const [outcome, setOutcome] = useState<{ message: string }>();
  useEffect(() => {
    if (outcome) exceptionsPanel.current?.focus({ preventScroll: true });
  }, [outcome]);

  function closeDialog(message?: string) {
    setDraft(undefined);
    setDecision(undefined);
    if (message) setOutcome({ message });
    state.refresh();
  }

  return (
    <>
      <div className={status && classes.columns}>
        <Stack gap={3}>
          <Panel title="Status">
            <StatusView state={state} />
          </Panel>
          {status && (
            <ExceptionsPanel
              ref={exceptionsPanel}
              status={status}
              announcement={outcome?.message}
              onDecide={setDecision}
            />
          )}
        </Stack>
        {status && (
          <Stack gap={3}>
            <FindingsPanel
              status={status}
              onRequest={findings =>
                setDraft({
                  entityRef,
                  findings,
                  maxDurationMs: status.maxExceptionDurationMs,
                })
              }
            />
            <JournalPanel status={status} />
          </Stack>
        )}
      </div>
      {/* Apart from the status, so that no refetch can discard typed text. */}
      {draft && (
        <RequestDialog
          draft={draft}
          currentFindings={status?.findings}
          onClose={closeDialog}
        />
      )}
      {decision && (
        <DecisionDialog
          decision={decision}
          currentFindings={status?.findings}
          onClose={closeDialog}
        />
      )}
    </>
  );
}
