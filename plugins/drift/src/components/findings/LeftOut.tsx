import Typography from '@material-ui/core/Typography';
import type { Target } from 'backstage-plugin-drift-common';
import { fieldLabel } from '../../model/text';
import { Disclosure } from '../common/Disclosure';
import { DividedList, Stack } from '../common/layout';
import { ShowMore } from '../common/ShowMore';
import { Code, Muted } from '../common/text';
import { DifferenceList } from './DifferenceList';

/** What a target's status does not account for, and why. */
export function LeftOut({ target }: { target: Target }) {
  const { notCompared, ownedByOthers, ignored, skippedFiles } = target;
  return (
    <Stack gap={0}>
      <Notes
        title="Not compared"
        notes={notCompared.map(item => [fieldLabel(item), item.reason])}
      />
      <Notes
        title="Owned by others"
        notes={ownedByOthers.map(item => [
          fieldLabel(item),
          `Not drift: written by ${item.manager}`,
        ])}
      />
      {ignored.length > 0 && (
        <Disclosure title={`Ignored (${ignored.length})`}>
          <DifferenceList
            differences={ignored}
            note={({ reason }) => (
              <Typography variant="body2">{reason}</Typography>
            )}
          />
        </Disclosure>
      )}
      <Notes
        title="Skipped files"
        notes={skippedFiles.map(item => [item.file, item.reason])}
      />
    </Stack>
  );
}

function Notes({
  title,
  notes,
}: {
  title: string;
  notes: Array<[subject: string, explanation: string]>;
}) {
  if (notes.length === 0) return null;
  return (
    <Disclosure title={`${title} (${notes.length})`}>
      <ShowMore items={notes} step={25}>
        {shown => (
          <DividedList label={title}>
            {shown.map(([subject, explanation], index) => (
              <li key={index}>
                <Code>{subject}</Code>
                <Muted>{explanation}</Muted>
              </li>
            ))}
          </DividedList>
        )}
      </ShowMore>
    </Disclosure>
  );
}
