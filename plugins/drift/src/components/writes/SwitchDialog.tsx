import { useApi } from '@backstage/core-plugin-api';
import { useState } from 'react';
import { driftApiRef } from '../../api/DriftApi';
import type { SwitchAction } from '../../api/inputs';
import { Message } from '../common/text';
import { FormDialog } from '../exceptions/FormDialog';
import { isTooLong, LongTextField } from '../exceptions/LongTextField';
import type { EndTask } from '../tasks/Task';

const WORDS = {
  stop: {
    label: 'Stop all writing',
    effect:
      'Drift stops reverting, healing and syncing at once, for every team and cluster. It keeps checking and notifying. Argo CD and Flux carry on.',
    outcome: 'All writing is stopped.',
  },
  allow: {
    label: 'Allow writing again',
    effect:
      'Where self-heal is on, it resumes and undoes the edits made in the meantime. Pause it first where an edit must stay.',
    outcome: 'Writing is allowed again.',
  },
};

export function SwitchDialog({
  action,
  onClose,
}: {
  action: SwitchAction;
  onClose: EndTask;
}) {
  const api = useApi(driftApiRef);
  const [reason, setReason] = useState('');
  const { label, effect, outcome } = WORDS[action];

  async function submit() {
    await api[`${action}Writes`]({ reason: reason.trim() });
    onClose(outcome);
  }

  return (
    <FormDialog
      title={label}
      submitLabel={label}
      submitDisabled={!reason.trim() || isTooLong(reason)}
      onSubmit={submit}
      onCancel={() => onClose()}
    >
      <Message>{effect}</Message>
      <LongTextField
        label="Reason"
        hint="Others can read it, and it is kept in the journal."
        required
        value={reason}
        onChange={setReason}
      />
    </FormDialog>
  );
}
