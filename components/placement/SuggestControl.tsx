import Autocomplete from '@mui/material/Autocomplete';
import TextField from '@mui/material/TextField';
import type { ReactNode } from 'react';
import { useController } from 'react-hook-form';

interface Props {
  name: string;
  label: string;
  placeholder?: string;
  /** What to offer, given the text so far. */
  optionsFor: (text: string) => string[];
  /** The text once an option is picked. */
  complete?: (text: string, option: string) => string;
  onBlur?: (text: string) => void;
}

const MOST_OPTIONS = 100;

/** Free text with suggestions, bound by name to the surrounding form. */
export function SuggestControl({ name, label, placeholder, optionsFor, complete, onBlur }: Props): ReactNode {
  const { field, fieldState } = useController<Record<string, string>>({ name });
  const { ref, value, onChange } = field;
  return (
    <Autocomplete
      freeSolo
      disableClearable
      value=""
      inputValue={value}
      options={optionsFor(value).slice(0, MOST_OPTIONS)}
      filterOptions={(all) => all}
      onInputChange={(_, typed, reason) => reason === 'input' && onChange(typed)}
      onChange={(_, option, reason) =>
        reason === 'selectOption' && onChange(complete?.(value, option) ?? option)
      }
      onBlur={() => {
        onBlur?.(value);
        field.onBlur();
      }}
      slotProps={{ popper: { placement: 'bottom-start', style: { width: 'auto', minWidth: 160 } } }}
      renderInput={(params) => (
        <TextField
          {...params}
          label={label}
          placeholder={placeholder}
          inputRef={ref}
          error={!!fieldState.error}
          helperText={fieldState.error?.message}
          slotProps={{ ...params.slotProps, inputLabel: { ...params.slotProps.inputLabel, shrink: true } }}
        />
      )}
    />
  );
}
