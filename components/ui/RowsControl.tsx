import Add from '@mui/icons-material/Add';
import DeleteOutlined from '@mui/icons-material/DeleteOutlined';
import Box from '@mui/material/Box';
import Button from '@mui/material/Button';
import FormHelperText from '@mui/material/FormHelperText';
import IconButton from '@mui/material/IconButton';
import Typography from '@mui/material/Typography';
import type { ReactNode } from 'react';
import { get, useFieldArray, useFormState, type FieldError } from 'react-hook-form';
import { useMarkedHelp } from './FieldMark';
import { TextControl, type FieldProps } from './fields';

interface Props extends FieldProps {
  /** What one row is: "label". */
  noun: string;
  blank: Record<string, string>;
  /** The controls of the row whose fields are below `prefix`. */
  row: (prefix: string) => ReactNode;
}

/** A list of rows that can be added and removed. */
export function RowsControl({ name, label, help, obstacle, noun, blank, row }: Props): ReactNode {
  const { fields, append, remove } = useFieldArray<Record<string, Record<string, string>[]>>({ name });
  const error = get(useFormState({ name }).errors, name) as FieldError | undefined;
  const message = error?.message ?? error?.root?.message;
  const markedHelp = useMarkedHelp([name], help);
  return (
    <Box
      component="fieldset"
      disabled={!!obstacle}
      sx={{ display: 'grid', gap: 1.5, border: 0, m: 0, p: 0, minWidth: 0 }}
    >
      <Typography component="legend" variant="h3" sx={{ p: 0 }}>
        {label}
      </Typography>
      <FormHelperText error={!!message} sx={{ m: 0 }}>
        {message ?? obstacle ?? markedHelp}
      </FormHelperText>
      {fields.map(({ id }, index) => (
        <Box key={id} sx={{ display: 'flex', gap: 2, alignItems: 'flex-start' }}>
          {row(`${name}.${index}`)}
          <IconButton
            aria-label={`Remove ${noun} ${index + 1}`}
            disabled={!!obstacle}
            onClick={() => remove(index)}
            sx={{ mt: 0.5 }}
          >
            <DeleteOutlined fontSize="small" />
          </IconButton>
        </Box>
      ))}
      <Button
        startIcon={<Add />}
        disabled={!!obstacle}
        onClick={() => append(blank)}
        sx={{ justifySelf: 'start', mt: -0.5 }}
      >
        Add {noun}
      </Button>
    </Box>
  );
}

/** Labels or annotations, as `{ key, value }` rows. */
export function EntriesControl(props: Omit<Props, 'blank' | 'row'>): ReactNode {
  return (
    <RowsControl
      {...props}
      blank={{ key: '', value: '' }}
      row={(prefix) => (
        <>
          <TextControl name={`${prefix}.key`} label="Key" />
          <TextControl name={`${prefix}.value`} label="Value" />
        </>
      )}
    />
  );
}
