import Typography from '@material-ui/core/Typography';
import type { Difference, DriftException } from 'backstage-plugin-drift-common';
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

/** The values that were requested, each beside the one approved before it and the one that has replaced it. */
export function ExceptionValues({
  exception: { findings, previous, changedFindings },
}: {
  exception: DriftException;
}) {
  return (
    <DifferenceList
      differences={findings}
      note={({ id }) => (
        <>
          <OtherValue
            label="Approved before"
            of={previous?.findings.find(one => one.id === id)}
          />
          <OtherValue
            label="Changed since, to"
            of={changedFindings?.find(one => one.id === id)}
          />
        </>
      )}
    />
  );
}
