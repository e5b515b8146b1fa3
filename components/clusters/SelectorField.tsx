import TextField from '@mui/material/TextField';
import { useState, type ReactNode } from 'react';

/** It filters on Enter or when it is left, since half a selector is an error. */
export function SelectorField({
  value = '',
  onChange,
}: {
  value?: string;
  onChange: (selector: string | null) => void;
}): ReactNode {
  const [draft, setDraft] = useState<string>();
  const commit = (): void => {
    if (draft !== undefined) onChange(draft.trim() || null);
    setDraft(undefined);
  };
  return (
    <TextField
      label="Cluster labels"
      placeholder="env=staging"
      value={draft ?? value}
      onChange={({ target }) => setDraft(target.value)}
      onBlur={commit}
      onKeyDown={({ key }) => key === 'Enter' && commit()}
      autoComplete="off"
      sx={{ width: 220 }}
    />
  );
}
