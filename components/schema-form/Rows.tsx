import Add from '@mui/icons-material/Add';
import Button from '@mui/material/Button';
import Paper from '@mui/material/Paper';
import Stack from '@mui/material/Stack';
import TextField from '@mui/material/TextField';
import Typography from '@mui/material/Typography';
import { useState, type ReactNode } from 'react';
import { valueAt } from '@/lib/base/path';
import { childrenOf, isInline } from '@/lib/providers/form/control';
import { addRow, removeChild } from '@/lib/providers/form/node';
import { nameOf } from '@/lib/providers/form/wording';
import { useDraft } from './DraftProvider';
import { RemovableRow } from './layout';
import type { MembersProps } from './members';

function Row({
  node,
  label,
  Control,
  onRemove,
}: Omit<MembersProps, 'Field'> & { onRemove: () => void }): ReactNode {
  const control = <Control node={node} label={label} />;
  return (
    <RemovableRow label={label} onRemove={onRemove}>
      {isInline(node) ? (
        control
      ) : (
        <Paper variant="outlined" sx={{ p: 1.5, pt: 1, background: 'none' }}>
          <Typography variant="caption" component="p" color="textSecondary" sx={{ mb: 1.5 }}>
            {label}
          </Typography>
          {control}
        </Paper>
      )}
    </RemovableRow>
  );
}

export function ListRows({ node, label, Control }: MembersProps): ReactNode {
  const { onChange } = useDraft();
  return (
    <Stack spacing={1.5}>
      {childrenOf(node).map((row, index) => (
        <Row
          key={index}
          node={row}
          Control={Control}
          label={`${label} ${index + 1}`}
          onRemove={() => onChange(removeChild(node, index))}
        />
      ))}
      <div>
        <Button
          size="small"
          startIcon={<Add />}
          aria-label={`Add to ${label}`}
          onClick={() => onChange(addRow(node))}
        >
          Add
        </Button>
      </div>
    </Stack>
  );
}

export function MapRows({ node, label, Control }: MembersProps): ReactNode {
  const { onChange } = useDraft();
  const [typed, setTyped] = useState('');
  const key = typed.trim();
  const taken = valueAt(node.value, [key]) !== undefined;

  function add(): void {
    if (!key || taken) return;
    onChange(addRow(node, key));
    setTyped('');
  }

  return (
    <Stack spacing={1.5}>
      {childrenOf(node).map((row) => (
        <Row
          key={nameOf(row)}
          node={row}
          Control={Control}
          label={nameOf(row)}
          onRemove={() => onChange(removeChild(node, nameOf(row)))}
        />
      ))}
      <Stack direction="row" spacing={1} sx={{ alignItems: 'baseline', maxWidth: 400 }}>
        <TextField
          label="New key"
          value={typed}
          error={taken}
          helperText={taken && 'This key is already there.'}
          onChange={(event) => setTyped(event.target.value)}
          onKeyDown={(event) => {
            if (event.key !== 'Enter') return;
            // Enter would otherwise submit the dialog's form.
            event.preventDefault();
            add();
          }}
        />
        <Button
          size="small"
          startIcon={<Add />}
          aria-label={`Add to ${label}`}
          disabled={!key || taken}
          onClick={add}
        >
          Add
        </Button>
      </Stack>
    </Stack>
  );
}
