import Typography from '@material-ui/core/Typography';
import type { ExceptionPreview } from 'backstage-plugin-drift-common';
import type { ApiQuery } from '../../hooks/useApiQuery';
import { count } from '../../model/text';
import { Notice } from '../common/Notice';
import { Message } from '../common/text';
import { DifferenceList } from '../findings/DifferenceList';
import { Unapprovable } from './ExceptionNotices';
import { Requirement } from './Requirement';

interface RequestPreviewProps {
  query: ApiQuery<ExceptionPreview>;
  isHandOver: boolean;
}

/** Who would have to approve a request, and what a hand-over would cover now. */
export function RequestPreview({
  query: { value, failure },
  isHandOver,
}: RequestPreviewProps) {
  if (failure) {
    const title =
      failure.type === 'invalid'
        ? 'This cannot be requested'
        : 'Could not look up who approves this';
    return (
      <Notice tone="warning" title={title} urgent>
        <Message>{failure.message}</Message>
      </Notice>
    );
  }
  if (!value) return null;
  const { findings, whyBroad, requirements, unapprovable } = value;
  return (
    <>
      {whyBroad && (
        <Notice tone="warning" title="This rule needs an admin’s approval">
          <Message>{whyBroad}</Message>
        </Notice>
      )}
      <Unapprovable reason={unapprovable} />
      {requirements.map(requirement => (
        <Requirement key={requirement.policy} requirement={requirement} />
      ))}
      {isHandOver && (
        <>
          <Typography variant="subtitle2" component="p" role="status">
            {findings.length > 0
              ? `It would cover ${count(findings.length, 'finding')} now`
              : 'It would cover no finding now, only later writes'}
          </Typography>
          <DifferenceList differences={findings} />
        </>
      )}
    </>
  );
}
