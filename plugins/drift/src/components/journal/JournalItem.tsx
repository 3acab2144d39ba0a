import Typography from '@material-ui/core/Typography';
import type {
  JournalEntry,
  JournalEntryType,
} from 'backstage-plugin-drift-common';
import { count, fieldLabel } from '../../model/text';
import { CatalogLink } from '../common/CatalogLink';
import { Disclosure } from '../common/Disclosure';
import { Row, Stack } from '../common/layout';
import { Code, Muted, Quote } from '../common/text';
import { Moment } from '../common/time';
import { DifferenceList } from '../findings/DifferenceList';

const TITLES: Record<JournalEntryType, string> = {
  'finding.opened': 'Drift found',
  'finding.changed': 'Drift changed',
  'finding.resolved': 'Drift resolved',
  'exception.requested': 'Exception requested',
  'exception.approved': 'Exception approved',
  'exception.rejected': 'Exception rejected',
  'exception.revoked': 'Exception revoked',
  'exception.expired': 'Exception expired',
  'exception.resolved': 'Exception no longer needed',
};

export function JournalItem({ entry }: { entry: JournalEntry }) {
  const { type, actor, findings, expiresAt } = entry;
  const onlyFinding = findings.length === 1 ? findings[0] : undefined;
  const isWrite = type === 'finding.opened' || type === 'finding.changed';
  const setsEnd =
    type === 'exception.requested' || type === 'exception.approved';
  return (
    <li>
      <Stack gap={0.5}>
        <Row
          end={
            <Muted>
              <Moment at={entry.at} />
            </Muted>
          }
        >
          <Typography variant="body2">
            <strong>{TITLES[type]}</strong>
            {actor && (
              <>
                {' '}
                by <CatalogLink entityRef={actor} />
              </>
            )}
            {setsEnd && expiresAt && (
              <>
                {' '}
                until <Moment at={expiresAt} />
              </>
            )}
            {isWrite && onlyFinding?.manager && (
              <>
                , written by <Code>{onlyFinding.manager}</Code>
              </>
            )}
          </Typography>
        </Row>
        <Quote>
          {type === 'exception.requested' ? entry.reason : entry.comment}
        </Quote>
        {findings.length > 0 && (
          <Disclosure
            title={
              onlyFinding ? (
                <Code>{fieldLabel(onlyFinding)}</Code>
              ) : (
                count(findings.length, 'finding')
              )
            }
          >
            <DifferenceList differences={findings} />
          </Disclosure>
        )}
      </Stack>
    </li>
  );
}
