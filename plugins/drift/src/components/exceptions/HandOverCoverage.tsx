import Typography from '@material-ui/core/Typography';
import type { HandOverRule } from 'backstage-plugin-drift-common';
import { useApiQuery } from '../../hooks/useApiQuery';
import { count } from '../../model/text';
import { Answer } from '../common/Answer';
import { Notice } from '../common/Notice';
import { Message } from '../common/text';
import { DifferenceList } from '../findings/DifferenceList';
import { Requirement } from './Requirement';

/** The backend names a wrong field by its key, which the form does not show. */
function inFormWords(message: string): string {
  return message.replace(
    /\bhandOver\.(\w+):/g,
    (_match, key) => `The ${key === 'manager' ? 'controller' : key}`,
  );
}

/** What a rule would cover now, and who would have to approve it. */
export function HandOverCoverage(rule: {
  entityRef: string;
  handOver: HandOverRule;
}) {
  const query = useApiQuery('previewHandOver', rule);
  if (query.failure) {
    return (
      <Notice tone="warning" title="No preview of this rule" urgent>
        <Message>{inFormWords(query.failure.message)}</Message>
      </Notice>
    );
  }
  return (
    <Answer query={query} subject="the preview">
      {({ findings, whyBroad, requirements }) => (
        <>
          <Typography variant="subtitle2" component="p" role="status">
            {findings.length > 0
              ? `It would cover ${count(findings.length, 'finding')} now`
              : 'It would cover no finding now, only later writes'}
          </Typography>
          {whyBroad && (
            <Notice tone="warning" title="This rule needs an admin’s approval">
              <Message>{whyBroad}</Message>
            </Notice>
          )}
          {requirements.map(requirement => (
            <Requirement key={requirement.policy} requirement={requirement} />
          ))}
          <DifferenceList differences={findings} />
        </>
      )}
    </Answer>
  );
}
