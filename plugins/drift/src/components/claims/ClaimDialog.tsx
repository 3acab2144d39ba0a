import { useApi } from '@backstage/core-plugin-api';
import Typography from '@material-ui/core/Typography';
import { useState } from 'react';
import { driftApiRef } from '../../api/DriftApi';
import { FormDialog } from '../exceptions/FormDialog';
import { isTooLong, LongTextField } from '../exceptions/LongTextField';
import type { ClaimDecision, EndTask } from '../tasks/Task';
import { ClaimSummary } from './ClaimSummary';

export const CLAIM_WORDING = {
  confirm: {
    label: 'Confirm',
    effect:
      'Its owners can then see the objects and values there. A team writes the owner itself, so go by where the entity was registered from.',
    outcome: 'The claim was confirmed.',
  },
  refuse: {
    label: 'Refuse',
    effect:
      'The service reads nothing there until an admin confirms the claim, and its owners no longer see the values that it has read.',
    outcome: 'The claim was refused.',
  },
};

export function ClaimDialog({
  decision: { claim, action },
  onClose,
}: {
  decision: ClaimDecision;
  onClose: EndTask;
}) {
  const { label, effect, outcome } = CLAIM_WORDING[action];
  const api = useApi(driftApiRef);
  const [comment, setComment] = useState('');

  async function submit() {
    await api[`${action}Claim`]({
      id: claim.id,
      comment: comment.trim() || undefined,
    });
    onClose(outcome);
  }

  return (
    <FormDialog
      title={`${label} this claim?`}
      submitLabel={label}
      submitDisabled={isTooLong(comment)}
      onSubmit={submit}
      onCancel={() => onClose()}
    >
      <ClaimSummary claim={claim} />
      <Typography variant="body2">{effect}</Typography>
      <LongTextField
        label="Comment"
        hint="Optional. It is kept in the journal."
        value={comment}
        onChange={setComment}
      />
    </FormDialog>
  );
}
