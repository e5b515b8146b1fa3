import InputAdornment from '@mui/material/InputAdornment';
import MenuItem from '@mui/material/MenuItem';
import TextField from '@mui/material/TextField';
import type { ReactNode } from 'react';
import { useMarkedHelp } from '@/components/ui/FieldMark';
import { choiceCodec, type Codec } from '@/lib/providers/form/codec';
import type { FormNode } from '@/lib/providers/form/node';
import { placeholderOf } from '@/lib/providers/form/wording';
import { useErrorAt } from './DraftProvider';
import { Help } from './layout';
import { useFieldText } from './useFieldText';

export interface InputProps {
  node: FormNode;
  label: string;
  help?: string;
}

interface Input {
  text: string;
  setText: (text: string) => void;
  fieldProps: {
    label: string;
    error: boolean;
    helperText: ReactNode;
    placeholder: string;
  };
}

/** What every one-line control needs: its text, and the props of its TextField. */
export function useInput({ node, label, help }: InputProps, codec: Codec): Input {
  const { text, problem, setText } = useFieldText(node, codec);
  const refusal = useErrorAt(node.path);
  const error = problem ?? refusal;
  const markedHelp = useMarkedHelp(node.path, help && <Help text={help} />);
  const helperText = error ?? markedHelp;
  return {
    text,
    setText,
    fieldProps: { label, error: !!error, helperText, placeholder: placeholderOf(node) },
  };
}

export function TextInput({
  codec,
  unit,
  ...props
}: InputProps & { codec: Codec; unit?: string }): ReactNode {
  const { text, setText, fieldProps } = useInput(props, codec);
  const { original, value, required } = props.node;
  const multiline = [original, value].some((held) => typeof held === 'string' && held.includes('\n'));
  // A unit in the text wins over that of the field.
  const endAdornment = unit && !/[a-z]/i.test(text) && <InputAdornment position="end">{unit}</InputAdornment>;
  return (
    <TextField
      {...fieldProps}
      value={text}
      onChange={(event) => setText(event.target.value)}
      multiline={multiline}
      autoComplete="off"
      slotProps={{
        inputLabel: { shrink: true },
        input: { endAdornment },
        htmlInput: { spellCheck: false, 'aria-required': required },
      }}
    />
  );
}

export function ChoiceInput({ choices, ...props }: InputProps & { choices: unknown[] }): ReactNode {
  const { text, setText, fieldProps } = useInput(props, choiceCodec);
  const { placeholder, ...selectProps } = fieldProps;
  return (
    <TextField
      {...selectProps}
      select
      value={text}
      onChange={(event) => setText(event.target.value)}
      slotProps={{ inputLabel: { shrink: true }, select: { displayEmpty: true } }}
      sx={{ '& .MuiSelect-select': { color: text ? undefined : 'text.disabled' } }}
    >
      <MenuItem value="">
        {placeholderOf({ ...props.node, value: props.node.original === null ? null : undefined })}
      </MenuItem>
      {choices.map((choice) => (
        <MenuItem key={choiceCodec.format(choice)} value={choiceCodec.format(choice)}>
          {String(choice) || 'Empty text'}
        </MenuItem>
      ))}
    </TextField>
  );
}
