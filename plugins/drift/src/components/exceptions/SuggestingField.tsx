import TextField from '@material-ui/core/TextField';
import Autocomplete from '@material-ui/lab/Autocomplete';
import { useId } from 'react';

interface SuggestingFieldProps {
  label: string;
  hint: string;
  options: string[];
  disabled: boolean;
  value: string | undefined;
  onChange: (value: string) => void;
}

/** Any text, with what exists on offer. */
export function SuggestingField({
  label,
  hint,
  options,
  disabled,
  value = '',
  onChange,
}: SuggestingFieldProps) {
  return (
    <Autocomplete
      id={useId()}
      freeSolo
      disableClearable
      size="small"
      disabled={disabled}
      options={[...new Set(options)].sort()}
      inputValue={value}
      onInputChange={(event, text) => event && onChange(text)}
      renderInput={props => (
        <TextField
          {...props}
          variant="outlined"
          label={label}
          helperText={hint}
        />
      )}
    />
  );
}
