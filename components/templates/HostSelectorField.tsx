import Add from '@mui/icons-material/Add';
import Box from '@mui/material/Box';
import Button from '@mui/material/Button';
import MenuItem from '@mui/material/MenuItem';
import Stack from '@mui/material/Stack';
import TextField from '@mui/material/TextField';
import Typography from '@mui/material/Typography';
import type { ReactNode } from 'react';
import { useDraft, useErrorAt } from '@/components/schema-form/DraftProvider';
import { FULL_ROW, RemovableRow } from '@/components/schema-form/layout';
import { TextInput, type InputProps } from '@/components/schema-form/TextInput';
import { fieldsAt, listAt, stringAt } from '@/lib/base/path';
import { OPERATORS, takesValues } from '@/lib/kube/selector';
import { scalarCodec, wordsCodec } from '@/lib/providers/form/codec';
import { nodeAt, removeChild, rowNode, type FormNode } from '@/lib/providers/form/node';
import { describeMatchingHosts, type Host } from '@/lib/providers/hosts';

function Condition({ node, label }: InputProps): ReactNode {
  const { onChange } = useDraft();
  const error = useErrorAt([...node.path, 'operator']);
  const operator = stringAt(node.value, ['operator']) ?? '';
  const field = (key: string): FormNode => nodeAt(node, [key]);

  function setOperator(chosen: string): void {
    const { values = field('values').original, ...term } = fieldsAt(node.value, []) ?? {};
    onChange(
      node.write({
        ...term,
        operator: chosen,
        ...(takesValues(chosen) && values !== undefined && { values }),
      }),
    );
  }

  return (
    <Box role="group" aria-label={label} sx={{ display: 'grid', gridTemplateColumns: '3fr 2fr 3fr', gap: 1 }}>
      <TextInput node={field('key')} label="Label" codec={scalarCodec(field('key').schema)} />
      <TextField
        select
        label="Operator"
        value={OPERATORS.includes(operator) ? operator : ''}
        error={!!error}
        helperText={error}
        onChange={(event) => setOperator(event.target.value)}
      >
        {OPERATORS.map((choice) => (
          <MenuItem key={choice} value={choice}>
            {choice}
          </MenuItem>
        ))}
      </TextField>
      {(takesValues(operator) || listAt(node.value, ['values']).length > 0) && (
        <TextInput node={field('values')} label="Values" help="Separated by commas." codec={wordsCodec} />
      )}
    </Box>
  );
}

export function HostSelectorField({ node, label, help, hosts }: InputProps & { hosts?: Host[] }): ReactNode {
  const { onChange } = useDraft();
  const error = useErrorAt(node.path);
  const conditions = nodeAt(node, ['matchExpressions']);
  const terms = listAt(conditions.value, []);
  const labels = Object.entries(fieldsAt(node.value, ['matchLabels']) ?? {}).map((pair) => pair.join('='));

  return (
    <Stack role="group" aria-label={label} spacing={2} sx={FULL_ROW}>
      <div>
        <Typography variant="subtitle2">{label}</Typography>
        <Typography variant="caption" color={error ? 'error' : 'textSecondary'}>
          {error ?? help} {labels.length > 0 && `It must also be labelled ${labels.join(', ')}.`}
        </Typography>
      </div>
      {terms.map((_, index) => (
        <RemovableRow
          key={index}
          label={`condition ${index + 1}`}
          onRemove={() => onChange(removeChild(conditions, index))}
        >
          <Condition node={rowNode(conditions, index)} label={`Condition ${index + 1}`} />
        </RemovableRow>
      ))}
      <Stack direction="row" spacing={2} sx={{ alignItems: 'center' }}>
        <Button
          size="small"
          startIcon={<Add />}
          onClick={() => onChange(conditions.write([...terms, { operator: 'In' }]))}
        >
          Add condition
        </Button>
        <Typography role="status" variant="body2">
          {describeMatchingHosts(node.value, hosts)}
        </Typography>
      </Stack>
    </Stack>
  );
}
