import { useApi } from '@backstage/core-plugin-api';
import type { DriftException } from 'backstage-plugin-drift-common';
import { useState } from 'react';
import { driftApiRef } from '../../api/DriftApi';
import type { DecisionAction } from '../../api/inputs';
import { shortRef } from '../../model/text';
import { Notice } from '../common/Notice';
import { Message } from '../common/text';
import type { Decision, EndTask } from '../tasks/Task';
import { ExceptionHeading } from './ExceptionHeading';
import { ExceptionHistory } from './ExceptionHistory';
import { ExceptionNotices } from './ExceptionNotices';
import { ExceptionValues } from './ExceptionValues';
import { FormDialog } from './FormDialog';
import { isTooLong, LongTextField } from './LongTextField';

const WORDING = {
  approve: {
    label: 'Approve',
    title: 'Approve this exception?',
    outcome: 'The exception was approved.',
  },
  reject: {
    label: 'Reject',
    title: 'Reject this request?',
    outcome: 'The request was rejected.',
  },
  revoke: {
    label: 'Revoke',
    title: 'Revoke this exception?',
    outcome: 'The exception was revoked.',
  },
  review: {
    label: 'Mark as reviewed',
    title: 'Record your review?',
    outcome: 'The review was recorded.',
  },
  withdraw: {
    label: 'Withdraw',
    title: 'Withdraw this request?',
    outcome: 'The request was withdrawn.',
  },
};

export const actionLabel = (action: DecisionAction) => WORDING[action].label;

/** The request leaves the inbox at once, so a warning about it must be given here. */
function afterApproval({ state, enforcement }: DriftException): string {
  if (state === 'pending')
    return 'Your approval was recorded. The request needs more.';
  const { outcome } = WORDING.approve;
  return enforcement?.enforced === false && !enforcement.pending
    ? `${outcome}\n${enforcement.message}`
    : outcome;
}

interface DecisionDialogProps {
  decision: Decision;
  onClose: EndTask;
}

export function DecisionDialog({ decision, onClose }: DecisionDialogProps) {
  const { exception, action } = decision;
  const { label, title, outcome } = WORDING[action];
  const api = useApi(driftApiRef);
  const [comment, setComment] = useState('');

  async function submit() {
    const decided = await api[`${action}Exception`]({
      id: exception.id,
      comment: comment.trim() || undefined,
    });
    onClose(action === 'approve' ? afterApproval(decided) : outcome);
  }

  return (
    <FormDialog
      title={title}
      submitLabel={label}
      submitDisabled={isTooLong(comment)}
      onSubmit={submit}
      onCancel={() => onClose()}
    >
      <strong>{shortRef(exception.entityRef)}</strong>
      <ExceptionHeading exception={exception} />
      <ExceptionHistory exception={exception} />
      {action === 'approve' && <ExceptionNotices exception={exception} />}
      {action === 'revoke' && exception.undoneBy && (
        <Notice
          tone="warning"
          title={`${exception.undoneBy} will then undo the live values`}
        >
          <Message>
            To keep them, put them in Git first. The owners and the authors are
            told.
          </Message>
        </Notice>
      )}
      <LongTextField
        label="Comment"
        hint="Optional. It is kept in the journal."
        value={comment}
        onChange={setComment}
      />
      <ExceptionValues exception={exception} />
    </FormDialog>
  );
}
