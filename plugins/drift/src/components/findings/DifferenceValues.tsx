import Typography from '@material-ui/core/Typography';
import type { Difference } from 'backstage-plugin-drift-common';
import { fieldLabel } from '../../model/text';
import { Code, Message, Muted } from '../common/text';
import { ValueDiff } from '../diff/ValueDiff';
import { UndeployedCommit } from './UndeployedCommit';

/** The two values of a difference, and whatever explains them. */
export function DifferenceValues({ difference }: { difference: Difference }) {
  const { desired, live, detail, masked, valuesWithheld } = difference;
  return (
    <>
      {(desired !== undefined || live !== undefined) && (
        <ValueDiff
          label={fieldLabel(difference)}
          desired={desired}
          live={live}
        />
      )}
      <UndeployedCommit commit={difference.commit} />
      {detail && <Message>{detail}</Message>}
      {difference.default !== undefined && (
        <Typography variant="body2">
          Git leaves this out. The default is{' '}
          <Code>{JSON.stringify(difference.default)}</Code>
        </Typography>
      )}
      {valuesWithheld && difference.field && (
        <Muted>
          The values are for the service’s owners and approvers, admins and
          auditors.
        </Muted>
      )}
      {masked && !valuesWithheld && (
        <Muted>
          Sensitive values are hidden, so the two sides may look alike.
        </Muted>
      )}
    </>
  );
}
