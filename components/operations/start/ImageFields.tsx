import Autocomplete from '@mui/material/Autocomplete';
import Box from '@mui/material/Box';
import TextField from '@mui/material/TextField';
import Typography from '@mui/material/Typography';
import type { ReactNode } from 'react';
import type { ImageRow } from '@/lib/features/operations/image-rows';

interface Props {
  rows: ImageRow[];
  options: string[];
  /** By a row's key, what the operator has typed. */
  typed: Record<string, string>;
  onChange: (typed: Record<string, string>) => void;
  /** Stands in for the rows while there are none. */
  hint: string;
}

export function ImageFields({ rows, options, typed, onChange, hint }: Props): ReactNode {
  return (
    <Box
      sx={{
        display: 'grid',
        gridTemplateColumns: { sm: '1fr 1fr' },
        columnGap: 2,
        rowGap: 2.25,
        alignItems: 'start',
      }}
    >
      <Typography variant="h3" sx={{ gridColumn: '1 / -1' }}>
        Images
      </Typography>
      {rows.length === 0 && (
        <Typography color="textSecondary" sx={{ gridColumn: '1 / -1', mt: -1 }}>
          {hint}
        </Typography>
      )}
      {rows.map(({ key, label, proposal = '', help }) => (
        <Autocomplete
          key={key}
          freeSolo
          forcePopupIcon
          disableClearable
          options={options}
          filterOptions={(all, { inputValue }) =>
            inputValue === proposal ? all : all.filter((each) => each.includes(inputValue.trim()))
          }
          inputValue={typed[key] ?? proposal}
          onInputChange={(event, value, reason) =>
            event && reason !== 'blur' && onChange({ ...typed, [key]: value })
          }
          renderInput={(props) => (
            <TextField
              {...props}
              size="small"
              label={label}
              placeholder={proposal || 'It stays as it is'}
              helperText={(typed[key] ?? proposal) === proposal || !proposal ? help : ' '}
              slotProps={{ ...props.slotProps, inputLabel: { ...props.slotProps.inputLabel, shrink: true } }}
            />
          )}
        />
      ))}
    </Box>
  );
}
