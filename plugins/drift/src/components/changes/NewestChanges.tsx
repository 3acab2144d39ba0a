import Typography from '@material-ui/core/Typography';
import type { EntityStatus } from 'backstage-plugin-drift-common';
import { nextStep } from '../../model/choices';
import {
  type Edit,
  editsOf,
  exceptionsOf,
  isSampled,
  releasesOf,
} from '../../model/edits';
import { labelAmong } from '../../model/targets';
import { count } from '../../model/text';
import { DividedList, Stack } from '../common/layout';
import { Muted } from '../common/text';
import { Moment } from '../common/time';
import { EditState } from './EditState';
import { ReleaseNews } from './Release';
import { Sentence } from './Sentence';

const MOST_EDITS = 3;

function Unexcepted({ edit, status }: { edit: Edit; status: EntityStatus }) {
  const pause = status.targets.find(({ name }) => name === edit.target)?.pause;
  return pause && !pause.obstacle ? (
    <>
      Only a pause keeps it, until <Moment at={pause.until} />.{' '}
    </>
  ) : (
    <>No exception. </>
  );
}

/** A sentence for each of the newest changes, with its exception and the next step. */
export function NewestChanges({ status }: { status: EntityStatus }) {
  if (status.findings.length === 0) return null;
  const edits = editsOf(status.findings);
  return (
    <DividedList label="Newest changes">
      {edits.slice(0, MOST_EDITS).map(edit => (
        <li key={edit.id}>
          <Stack gap={0.5}>
            <Typography variant="body2">
              <Sentence
                fields={edit.findings}
                author={edit.author}
                at={edit.at}
                sampled={isSampled(status)}
              />
              {status.targets.length > 1 &&
                `, in ${labelAmong(status.targets, edit.target)}`}
            </Typography>
            <EditState edit={edit} status={status} />
            <Muted>
              {exceptionsOf(edit, status).length === 0 && (
                <Unexcepted edit={edit} status={status} />
              )}
              Next: {nextStep(edit, status)}.
            </Muted>
          </Stack>
        </li>
      ))}
      {isSampled(status) && (
        <li>
          <Muted>
            These are a few of {count(status.findingCount, 'finding')}
          </Muted>
        </li>
      )}
      {!isSampled(status) && edits.length > MOST_EDITS && (
        <li>
          <Muted>And {count(edits.length - MOST_EDITS, 'more change')}</Muted>
        </li>
      )}
      {releasesOf(status).map(findings => (
        <li key={findings[0].target}>
          <ReleaseNews findings={findings} status={status} />
        </li>
      ))}
    </DividedList>
  );
}
