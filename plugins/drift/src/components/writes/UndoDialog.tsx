import { useApi } from '@backstage/core-plugin-api';
import { driftApiRef } from '../../api/DriftApi';
import { resourceLabel } from '../../model/text';
import { Message, Muted } from '../common/text';
import { FormDialog } from '../exceptions/FormDialog';
import { DifferenceList } from '../findings/DifferenceList';
import type { EndTask, UndoDraft } from '../tasks/Task';

export function UndoDialog({
  draft: { write, findings },
  onClose,
}: {
  draft: UndoDraft;
  onClose: EndTask;
}) {
  const api = useApi(driftApiRef);
  const object = resourceLabel(write.resource);
  const effects = {
    update: `${object} gets back what is shown under Live.`,
    create: `${object} is deleted again.`,
    delete: `${object} is created again, from its snapshot.`,
  };

  async function submit() {
    await api.undoWrite({ id: write.id });
    onClose(`The write to ${object} was undone.`);
  }

  return (
    <FormDialog
      title="Undo this write"
      submitLabel={write.action === 'create' ? 'Undo and delete' : 'Undo'}
      onSubmit={submit}
      onCancel={() => onClose()}
    >
      <Message>{effects[write.action]}</Message>
      <DifferenceList differences={findings} />
      <Muted>
        It then differs from Git again. Where Drift, Argo CD or Flux heals it,
        pause self-heal first.
      </Muted>
    </FormDialog>
  );
}
