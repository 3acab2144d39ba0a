import { useApi } from '@backstage/core-plugin-api';
import Typography from '@material-ui/core/Typography';
import { driftLimits } from 'backstage-plugin-drift-common';
import { useState } from 'react';
import { driftApiRef } from '../../api/DriftApi';
import { Field } from '../common/fields';
import { FormDialog } from '../exceptions/FormDialog';
import { isTooLong, LongTextField } from '../exceptions/LongTextField';
import type { EndTask } from '../tasks/Task';

/** `entityRef` is the entity whose journal records the redaction. */
export function RedactDialog({
  entityRef,
  onClose,
}: {
  entityRef?: string;
  onClose: EndTask;
}) {
  const api = useApi(driftApiRef);
  const [value, setValue] = useState('');
  const [reason, setReason] = useState('');
  const [attempted, setAttempted] = useState(false);
  const isTooShort = value.length < driftLimits.shortestRedaction;

  async function submit() {
    setAttempted(true);
    if (isTooShort || !reason.trim() || isTooLong(reason)) return;
    const { entries } = await api.redact({
      entityRef,
      value,
      reason: reason.trim(),
    });
    onClose(
      `The text was redacted in ${entries} journal ${entries === 1 ? 'entry' : 'entries'}.`,
    );
  }

  return (
    <FormDialog
      title="Redact a leaked value"
      submitLabel="Redact"
      onSubmit={submit}
      onCancel={() => onClose()}
    >
      <Typography variant="body2">
        The text is replaced in the journal, exceptions and findings of every
        service, and in all later ones. This cannot be undone. Earlier exports
        and notifications still hold it, so rotate the value too.
      </Typography>
      <LongTextField
        label="Reason"
        hint="It is kept in the journal, so leave the value out."
        required
        problem={attempted && !reason.trim() ? 'Give a reason.' : undefined}
        value={reason}
        onChange={setReason}
      />
      <Field
        label="Text to redact"
        multiline
        // A spelling service would be sent the secret.
        inputProps={{ spellCheck: false, 'aria-required': true }}
        hint="Exactly as it was leaked."
        problem={
          attempted && isTooShort
            ? `Enter at least ${driftLimits.shortestRedaction} characters.`
            : undefined
        }
        value={value}
        onChange={setValue}
      />
    </FormDialog>
  );
}
