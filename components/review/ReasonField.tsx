import TextField from '@mui/material/TextField';
import type { ReactNode } from 'react';
import { LONGEST_REASON } from '@/lib/features/activity/change-event';

export function ReasonField({
  value,
  onChange,
}: {
  value: string;
  onChange: (reason: string) => void;
}): ReactNode {
  return (
    <TextField
      label="Reason for the audit trail (optional)"
      value={value}
      onChange={({ target }) => onChange(target.value)}
      autoComplete="off"
      slotProps={{ htmlInput: { maxLength: LONGEST_REASON } }}
      sx={{ flex: 1, mr: 2 }}
    />
  );
}
