import TextField from '@mui/material/TextField';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import { useUrlState } from '@/components/data/url-state';

/** The search of a list, kept in the URL's `q`. The key "/" jumps to it. */
export function SearchField({ label }: { label: string }): ReactNode {
  const { params, update } = useUrlState();
  const input = useRef<HTMLInputElement>(null);
  // The URL follows a keystroke a moment later, which would move the cursor.
  const [typed, setTyped] = useState<string>();

  useEffect(() => {
    const jump = (event: KeyboardEvent): void => {
      if (
        event.key !== '/' ||
        (event.target as Element).closest('input, textarea, [contenteditable], [role=dialog]')
      )
        return;
      event.preventDefault();
      input.current?.focus();
    };
    document.addEventListener('keydown', jump);
    return () => document.removeEventListener('keydown', jump);
  }, []);

  return (
    <TextField
      type="search"
      label={label}
      inputRef={input}
      value={typed ?? params.q ?? ''}
      onBlur={() => setTyped(undefined)}
      onChange={({ target: { value } }) => {
        setTyped(value);
        update({ q: value, offset: undefined });
      }}
      sx={{ width: 300, maxWidth: '100%' }}
    />
  );
}
