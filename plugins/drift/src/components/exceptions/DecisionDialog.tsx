import { useApi } from '@backstage/core-plugin-api';
import type {
  DriftException,
  ExceptionAction,
  Finding,
} from 'backstage-plugin-drift-common';
import { useState } from 'react';
import { driftApiRef } from '../../api/DriftApi';
import { DifferenceList } from '../findings/DifferenceList';
import { ExceptionHistory } from './ExceptionHistory';
import { FormDialog } from './FormDialog';
import { isTooLong, LongTextField } from './LongTextField';
import { MovedOnNotice } from './MovedOnNotice';

export interface Decision {
  exception: DriftException;
  action: ExceptionAction;
}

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

interface DecisionDialogProps {
  decision: Decision;
  currentFindings?: Finding[];
  onClose: (outcome?: string) => void;
}

export function DecisionDialog({
  decision,
  currentFindings = [],
  onClose,
}: DecisionDialogProps) {
  const { exception, action } = decision;
  const { label, title, outcome } = wordingOf(decision);
  const api = useApi(driftApiRef);
  const [comment, setComment] = useState('');

  async function submit() {
    await api.actOnException(exception.id, action, comment.trim() || undefined);
    onClose(outcome);
  }

  return (
    <FormDialog
      title={title}
      submitLabel={label}
      submitDisabled={isTooLong(comment)}
      onSubmit={submit}
      onCancel={() => onClose()}
    >
      <ExceptionHistory exception={exception} />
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
