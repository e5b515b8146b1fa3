/** The controls of every form, bound by name to the surrounding react-hook-form. */
import Box from '@mui/material/Box';
import Checkbox from '@mui/material/Checkbox';
import FormControl from '@mui/material/FormControl';
import FormControlLabel from '@mui/material/FormControlLabel';
import FormHelperText from '@mui/material/FormHelperText';
import FormLabel from '@mui/material/FormLabel';
import MenuItem from '@mui/material/MenuItem';
import Radio from '@mui/material/Radio';
import RadioGroup from '@mui/material/RadioGroup';
import TextField, { type TextFieldProps } from '@mui/material/TextField';
import Typography from '@mui/material/Typography';
import { useId, type ReactNode } from 'react';
import { useController } from 'react-hook-form';
import { MONOSPACE } from '@/components/shell/theme';
import { useMarkedHelp } from './FieldMark';

export interface FieldProps {
  name: string;
  label: string;
  help?: ReactNode;
  /** Why it is disabled. Takes the place of the help. */
  obstacle?: string;
}

export interface Option {
  value: string;
  label?: string;
  help?: string;
}

type TextProps = FieldProps &
  Pick<TextFieldProps, 'placeholder' | 'multiline' | 'minRows' | 'rows' | 'autoFocus' | 'onPaste' | 'sx'>;

/** With `options`, a drop-down. The placeholder is the default, which shows but is never written. */
export function TextControl({
  name,
  help,
  obstacle,
  options,
  ...props
}: TextProps & { options?: Option[] }): ReactNode {
  const {
    field: { ref, ...field },
    fieldState,
  } = useController<Record<string, string>>({ name });
  const markedHelp = useMarkedHelp([name], help);
  const listed = options?.some(({ value }) => value === field.value);
  return (
    <TextField
      {...props}
      {...field}
      inputRef={ref}
      select={!!options}
      disabled={!!obstacle}
      error={!!fieldState.error}
      helperText={fieldState.error?.message ?? obstacle ?? markedHelp}
      slotProps={{
        inputLabel: { shrink: true },
        select: { displayEmpty: true },
        htmlInput: { spellCheck: false, autoComplete: 'off' },
      }}
    >
      {options &&
        (listed ? options : [...options, { value: field.value }]).map(({ value, label = value }: Option) => (
          <MenuItem key={value} value={value}>
            {label}
          </MenuItem>
        ))}
    </TextField>
  );
}

/** For scripts, files and YAML. */
export function CodeControl(props: TextProps): ReactNode {
  const size = props.rows ? {} : { minRows: 3 };
  return (
    <TextControl
      multiline
      {...size}
      sx={{ '& textarea': { fontFamily: MONOSPACE, fontSize: 12 } }}
      {...props}
    />
  );
}

export function RadioControl({
  name,
  label,
  obstacle,
  options,
}: FieldProps & { options: Option[] }): ReactNode {
  const {
    field: { ref, ...field },
    fieldState,
  } = useController<Record<string, string>>({ name });
  const id = useId();
  const mark = useMarkedHelp([name], undefined);
  const note = fieldState.error?.message ?? obstacle ?? mark;
  return (
    <FormControl disabled={!!obstacle} error={!!fieldState.error} sx={{ gridColumn: '1 / -1' }}>
      <FormLabel id={id} focused={false} sx={{ fontWeight: 600, color: 'text.primary' }}>
        {label}
      </FormLabel>
      <RadioGroup {...field} aria-labelledby={id}>
        {options.map(({ value, label: text = value, help }) => (
          <Box
            key={value}
            sx={{ display: 'flex', alignItems: 'baseline', flexWrap: { xs: 'wrap', sm: 'nowrap' } }}
          >
            <FormControlLabel
              value={value}
              label={text}
              sx={{ flex: 'none', width: 164, mr: 0, ml: -0.5, display: 'inline-block' }}
              control={
                <Radio
                  sx={{ p: 0.5, mr: 0.5 }}
                  slotProps={{
                    input: {
                      ref: value === field.value ? ref : undefined,
                      'aria-describedby': `${id}-${value}`,
                    },
                  }}
                />
              }
            />
            <Typography id={`${id}-${value}`} variant="body2" color="textSecondary">
              {help}
            </Typography>
          </Box>
        ))}
      </RadioGroup>
      {note && <FormHelperText sx={{ mx: 0 }}>{note}</FormHelperText>}
    </FormControl>
  );
}

export function CheckControl({ name, label, obstacle }: FieldProps): ReactNode {
  const {
    field: { ref, value, ...field },
  } = useController<Record<string, boolean>>({ name });
  return (
    <FormControlLabel
      label={label}
      disabled={!!obstacle}
      control={<Checkbox {...field} checked={value} slotProps={{ input: { ref } }} />}
    />
  );
}

/** Fields in up to three columns, under an optional heading. */
export function FieldSection({ title, children }: { title?: string; children: ReactNode }): ReactNode {
  return (
    <Box
      sx={{
        display: 'grid',
        gridTemplateColumns: { xs: 'minmax(0, 1fr)', sm: 'repeat(3, minmax(0, 1fr))' },
        columnGap: 2,
        rowGap: 2.25,
        alignItems: 'start',
        '& > .MuiAlert-root, & > h3, & > fieldset': { gridColumn: '1 / -1' },
      }}
    >
      {title && <Typography variant="h3">{title}</Typography>}
      {children}
    </Box>
  );
}
