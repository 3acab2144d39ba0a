import { useApi } from '@backstage/core-plugin-api';
import type { Finding, RecurringFinding } from 'backstage-plugin-drift-common';
import { useState } from 'react';
import { driftApiRef } from '../../api/DriftApi';
import { FormDialog } from '../exceptions/FormDialog';
import { isTooLong, LongTextField } from '../exceptions/LongTextField';
import type { EndTask } from '../tasks/Task';
import { DifferenceList } from './DifferenceList';

export function NoteDialog({
  finding,
  onClose,
}: {
  finding: Finding | RecurringFinding;
  onClose: EndTask;
}) {
  const api = useApi(driftApiRef);
  const [text, setText] = useState(finding.note?.text ?? '');

  async function submit() {
    await api.saveNote({ id: finding.id, text: text.trim() });
    onClose('The note was saved.');
  }

  return (
    <FormDialog
      title="Follow-up note"
      submitLabel="Save note"
      submitDisabled={!text.trim() || isTooLong(text)}
      onSubmit={submit}
      onCancel={() => onClose()}
    >
      <LongTextField
        label="Note"
        hint="What is being done about it? It is kept in the journal."
        required
        value={text}
        onChange={setText}
      />
      <DifferenceList differences={[finding]} />
    </FormDialog>
  );
}
