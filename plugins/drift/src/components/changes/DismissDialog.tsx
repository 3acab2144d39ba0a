import { useApi } from '@backstage/core-plugin-api';
import type { Change } from 'backstage-plugin-drift-common';
import { driftApiRef } from '../../api/DriftApi';
import { Message } from '../common/text';
import { FormDialog } from '../exceptions/FormDialog';
import type { EndTask } from '../tasks/Task';
import { FieldValues } from './FieldValues';

export function DismissDialog({
  changes,
  onClose,
}: {
  changes: Change[];
  onClose: EndTask;
}) {
  const api = useApi(driftApiRef);

  async function submit() {
    await api.dismissChange({ id: changes[0].id });
    onClose('Dismissed the lost hotfix.');
  }

  return (
    <FormDialog
      title="Dismiss the lost hotfix"
      submitLabel="Dismiss"
      onSubmit={submit}
      onCancel={() => onClose()}
    >
      <Message>
        It leaves the card for everyone, and stays among the past changes.
      </Message>
      <FieldValues fields={changes} named />
    </FormDialog>
  );
}
