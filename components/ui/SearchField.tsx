import TextField from '@mui/material/TextField';
import { useQueryStates } from 'nuqs';
import { useEffect, useRef, type ReactNode } from 'react';
import { LIST_PARAMS } from '@/components/data/listing';

/** The search of a list, kept in the URL's `q`. The key "/" jumps to it. */
export function SearchField({ label }: { label: string }): ReactNode {
  const [{ q }, setParams] = useQueryStates(LIST_PARAMS);
  const input = useRef<HTMLInputElement>(null);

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
      value={q}
      onChange={({ target }) => void setParams({ q: target.value, offset: null })}
      sx={{ width: 300, maxWidth: '100%' }}
    />
  );
}
