import TextField from '@material-ui/core/TextField';
import { driftLimits } from 'backstage-plugin-drift-common';
import { useId } from 'react';

export function isTooLong(text: string): boolean {
  return text.trim().length > driftLimits.longestText;
}

interface LongTextFieldProps {
  label: string;
  hint: string;
  required?: boolean;
  problem?: string;
  value: string;
  onChange: (value: string) => void;
}

/** A dialog's main field. Too much text is reported, not silently cut off. */
export function LongTextField({
  label,
  hint,
  required,
  problem,
  value,
  onChange,
}: LongTextFieldProps) {
  const id = useId();
  const shownProblem = isTooLong(value)
    ? `Use at most ${driftLimits.longestText} characters; this has ${value.trim().length}.`
    : problem;
  return (
    <TextField
      id={id}
      // eslint-disable-next-line jsx-a11y/no-autofocus -- a modal dialog should move the focus to its first field
      autoFocus
      multiline
      minRows={2}
      maxRows={10}
      variant="outlined"
      label={label}
      inputProps={{ 'aria-required': required }}
      error={Boolean(shownProblem)}
      helperText={shownProblem ?? hint}
      FormHelperTextProps={{ 'aria-live': 'polite' }}
      value={value}
      onChange={event => onChange(event.target.value)}
    />
  );
}
