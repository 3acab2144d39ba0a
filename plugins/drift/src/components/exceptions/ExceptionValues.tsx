import Typography from '@material-ui/core/Typography';
import {
  type Difference,
  type DriftException,
  isOpen,
} from 'backstage-plugin-drift-common';
import { Code } from '../common/text';
import { DifferenceList } from '../findings/DifferenceList';

/** Another value of the field above. Hidden ones all look alike, so they are told in words. */
export function OtherValue({
  label,
  of: other,
}: {
  label: string;
  of?: Difference;
}) {
  if (!other) return null;
  const { live, masked, valuesWithheld } = other;
  const text = typeof live === 'string' ? live : JSON.stringify(live);
  return (
    <Typography variant="body2">
      <strong>{label}:</strong>{' '}
      {masked || valuesWithheld ? (
        'another value, which is hidden'
      ) : (
        <Code>{text ?? 'not set'}</Code>
      )}
    </Typography>
  );
}

/** The values that were requested. One that has changed since is shown as it is now, beside what it was. */
export function ExceptionValues({ exception }: { exception: DriftException }) {
  const { state, findings, previous, changedFindings } = exception;
  const find = (all: typeof findings | undefined, id: string) =>
    all?.find(one => one.id === id);
  const changed = isOpen(exception) ? changedFindings : undefined;
  return (
    <DifferenceList
      differences={findings.map(one => find(changed, one.id) ?? one)}
      note={({ id }) => (
        <>
          <OtherValue
            label={state === 'pending' ? 'Requested value' : 'Approved value'}
            of={find(changed, id) && find(findings, id)}
          />
          <OtherValue
            label="Approved before"
            of={find(previous?.findings, id)}
          />
        </>
      )}
    />
  );
}
