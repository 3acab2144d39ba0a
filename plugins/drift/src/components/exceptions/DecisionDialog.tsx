import { useApi } from '@backstage/core-plugin-api';
import type { DriftException, Finding } from 'backstage-plugin-drift-common';
import { useState } from 'react';
import { driftApiRef } from '../../api/DriftApi';
import { shortRef } from '../../model/text';
import { DifferenceList } from '../findings/DifferenceList';
import type { Decision, EndTask } from '../tasks/Task';
import { EnforcementNotice } from '../writes/EnforcementNotice';
import { ExceptionHeading } from './ExceptionHeading';
import { ExceptionHistory } from './ExceptionHistory';
import { FormDialog } from './FormDialog';
import { isTooLong, LongTextField } from './LongTextField';
import { MovedOnNotice } from './MovedOnNotice';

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

function wordingOf({ exception, action }: Decision) {
  return WORDING[
    action === 'revoke' && exception.state === 'pending' ? 'withdraw' : action
  ];
}

export function actionLabel(decision: Decision): string {
  return wordingOf(decision).label;
}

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
  currentFindings?: Finding[];
  onClose: EndTask;
}

export function DecisionDialog({
  decision,
  currentFindings,
  onClose,
}: DecisionDialogProps) {
  const { exception, action } = decision;
  const { label, title, outcome } = wordingOf(decision);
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
      {action === 'approve' && <EnforcementNotice exception={exception} />}
      {action === 'approve' && (
        <MovedOnNotice
          exception={exception}
          currentFindings={currentFindings}
        />
      )}
      <LongTextField
        label="Comment"
        hint="Optional. It is kept in the journal."
        value={comment}
        onChange={setComment}
      />
      <DifferenceList differences={exception.findings} />
    </FormDialog>
  );
}
