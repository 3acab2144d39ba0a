import Typography from '@material-ui/core/Typography';
import {
  type FieldChange,
  objectName,
  subjectName,
} from '../../model/fieldName';
import { Stack } from '../common/layout';
import { ShowMore } from '../common/ShowMore';
import { DifferenceValues } from '../findings/DifferenceValues';

interface FieldValuesProps {
  fields: Array<FieldChange & { id: string }>;
  /** Set where no sentence above names the field and its object. */
  named?: boolean;
}

export function FieldTitle({
  field,
  named,
}: {
  field: FieldChange;
  named?: boolean;
}) {
  return (
    <>
      <strong>{subjectName(field)}</strong>
      {named && field.field && ` in ${objectName(field)}`}
    </>
  );
}

/** Git beside live, under each field's plain name. */
export function FieldValues({ fields, named }: FieldValuesProps) {
  return (
    <ShowMore items={fields} step={5}>
      {shown =>
        shown.map(field => (
          <Stack key={field.id} gap={0.5}>
            {(named || fields.length > 1) && (
              <Typography variant="body2" title={field.field}>
                <FieldTitle field={field} named={named} />
              </Typography>
            )}
            <DifferenceValues difference={{ ...field, commit: undefined }} />
          </Stack>
        ))
      }
    </ShowMore>
  );
}
