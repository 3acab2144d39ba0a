import Button from '@material-ui/core/Button';
import type { EntityStatus } from 'backstage-plugin-drift-common';
import { useJournal } from '../../hooks/useJournal';
import { DividedList, Row } from '../common/layout';
import { Loading } from '../common/Loading';
import { Notice } from '../common/Notice';
import { Panel } from '../common/Panel';
import { Message, Muted } from '../common/text';
import { JournalItem } from './JournalItem';

export function JournalPanel({ status }: { status: EntityStatus }) {
  // Whatever changes these also writes to the journal.
  const version = JSON.stringify([status.findings, status.exceptions]);
  const { entries, failure, refresh, pageNumber, showNewer, showOlder } =
    useJournal(status.entityRef, version);

  // Above the entries, where it stays put while a page loads.
  const pager = (showNewer || showOlder) && (
    <Row>
      <Button
        size="small"
        color="primary"
        disabled={!showNewer}
        onClick={showNewer}
      >
        Newer
      </Button>
      <Muted>Page {pageNumber}</Muted>
      <Button
        size="small"
        color="primary"
        disabled={entries && !showOlder}
        onClick={showOlder}
      >
        Older
      </Button>
    </Row>
  );

  return (
    <Panel title="Journal" action={pager}>
      {failure &&
        (failure.type === 'forbidden' ? (
          <Notice tone="info" title="You may not read this journal">
            <Message>{failure.message}</Message>
          </Notice>
        ) : (
          <Notice
            tone="warning"
            title={
              entries
                ? 'Newer entries may be missing'
                : 'Could not load the journal'
            }
            onRetry={refresh}
          >
            <Message>{failure.message}</Message>
          </Notice>
        ))}
      {!entries && !failure && <Loading label="Loading the journal" />}
      {entries?.length === 0 && <Muted>Nothing has happened yet.</Muted>}
      {entries && entries.length > 0 && (
        <DividedList>
          {entries.map(entry => (
            <JournalItem key={entry.id} entry={entry} />
          ))}
        </DividedList>
      )}
    </Panel>
  );
}
