import type { JournalEntry } from 'backstage-plugin-drift-common';
import {
  describeResolution,
  entryTitle,
  isEdit,
  wasDeleted,
} from '../../model/journal';
import { inEnvironment } from '../../model/text';
import { CatalogLink } from '../common/CatalogLink';
import { Code } from '../common/text';
import { Moment } from '../common/time';

const DRIFT_ITSELF = 'plugin:drift';

export function EntryHeadline({ entry }: { entry: JournalEntry }) {
  const {
    type,
    actor,
    changedBy,
    findings,
    expiresAt,
    resolution,
    resolvedBy,
    restoredBy,
  } = entry;

  const setsEnd =
    type === 'exception.requested' || type === 'exception.approved';
  const isSelfHealed = resolution === 'healed' && actor === DRIFT_ITSELF;
  const writer =
    resolvedBy ??
    (isEdit(entry) && findings.length === 1 && findings[0].manager);
  const isDeletion =
    isEdit(entry) &&
    findings.length === 1 &&
    wasDeleted(findings[0], changedBy);
  return (
    <>
      <strong>{isDeletion ? 'Object deleted' : entryTitle(type)}</strong>
      {inEnvironment(entry.target)}
      {/* The audit log's account has a line of its own, with any doubt. */}
      {actor &&
        actor !== changedBy?.userRef &&
        actor !== restoredBy &&
        !isSelfHealed && (
          <>
            {' '}
            by{' '}
            {actor === DRIFT_ITSELF ? (
              'Drift'
            ) : (
              <CatalogLink entityRef={actor} />
            )}
          </>
        )}
      {setsEnd && expiresAt && (
        <>
          {' '}
          until <Moment at={expiresAt} />
        </>
      )}
      {resolution && `: ${describeResolution(resolution)}`}
      {isSelfHealed && ' by Drift'}
      {restoredBy && (
        <>
          , brought back by <CatalogLink entityRef={restoredBy} />
        </>
      )}
      {writer && !isSelfHealed && !restoredBy && (
        <>
          , written by <Code>{writer}</Code>
        </>
      )}
    </>
  );
}
