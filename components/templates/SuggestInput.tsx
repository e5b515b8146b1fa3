import Autocomplete from '@mui/material/Autocomplete';
import ListItemText from '@mui/material/ListItemText';
import TextField from '@mui/material/TextField';
import { uniq } from 'es-toolkit';
import type { ReactNode } from 'react';
import { useInput, type InputProps } from '@/components/schema-form/TextInput';
import type { ImageOption } from '@/lib/providers';
import { scalarCodec } from '@/lib/providers/form/codec';

interface Props extends InputProps {
  options: ImageOption[];
  loading?: boolean;
}

/** A drop-down that also takes free text, and always offers the value that it started with. */
export function SuggestInput({ options, loading, ...props }: Props): ReactNode {
  const { original, schema } = props.node;
  const { text, setText, fieldProps } = useInput(props, scalarCodec(schema));
  const labels = new Map(options.flatMap(({ value, label }) => (label ? [[value, label]] : [])));
  const values = uniq([...(original ? [String(original)] : []), ...options.map(({ value }) => value)]);
  const wanted = text.trim().toLowerCase();
  // A complete value is not a search: opening the list on it shows all the others.
  const offered = values.includes(text)
    ? values
    : values.filter((value) => `${value} ${labels.get(value) ?? ''}`.toLowerCase().includes(wanted));

  return (
    <Autocomplete
      freeSolo
      forcePopupIcon
      disableClearable
      loading={loading}
      options={offered}
      filterOptions={(all) => all}
      value={text}
      inputValue={text}
      onChange={(_, value) => setText(value)}
      onInputChange={(_, typed, reason) => reason === 'input' && setText(typed)}
      renderOption={({ key, ...optionProps }, value) => (
        <li key={key} {...optionProps}>
          <ListItemText
            primary={labels.get(value) ?? value}
            secondary={labels.has(value) && value}
            sx={{ my: 0, overflowWrap: 'anywhere' }}
          />
        </li>
      )}
      renderInput={(params) => (
        <TextField
          {...params}
          {...fieldProps}
          slotProps={{ ...params.slotProps, inputLabel: { ...params.slotProps.inputLabel, shrink: true } }}
        />
      )}
    />
  );
}
