import Autocomplete from '@mui/material/Autocomplete';
import Box from '@mui/material/Box';
import TextField from '@mui/material/TextField';
import { useState, type ReactNode } from 'react';
import { useLive } from '@/components/data/api';
import type { PageQuery } from '@/components/data/listing';
import type { ApiUrl } from '@/lib/api/route-url';
import type { Listing } from '@/lib/kube/listing';

interface Choice {
  name: string;
  pods?: number;
}

interface Props {
  label: string;
  width: number;
  value?: string;
  urlFor: (query: PageQuery) => ApiUrl<Listing<Choice>>;
  onChange: (value: string | null) => void;
}

const MOST_CHOICES = 100;

/** A drop-down whose choices the server finds while it is open, since a cluster may have 5,000 nodes. */
export function ChoiceFilter({ label, width, value, urlFor, onChange }: Props): ReactNode {
  const [open, setOpen] = useState(false);
  const [typed, setTyped] = useState('');
  const { data, error } = useLive(open ? urlFor({ q: typed, limit: MOST_CHOICES }) : undefined);
  const choices = data?.items ?? [];
  const hidden = (data?.total ?? 0) - choices.length;
  return (
    <Autocomplete
      autoHighlight
      size="small"
      sx={{ width }}
      open={open}
      onOpen={() => setOpen(true)}
      onClose={() => {
        setOpen(false);
        setTyped('');
      }}
      value={value ?? null}
      onChange={(_, chosen) => onChange(chosen)}
      onInputChange={(_, text, reason) => reason === 'input' && setTyped(text)}
      options={choices.map(({ name }) => name)}
      loading={!error && (!data || data.state === 'loading')}
      noOptionsText={error?.message ?? (data?.total === null ? 'Not known' : 'No match')}
      slotProps={{ popper: { placement: 'bottom-start', style: { width: 'auto', minWidth: width } } }}
      renderOption={({ key, ...props }, name, { index }) => (
        <li key={key} {...props}>
          {name}
          <Box component="span" aria-hidden sx={{ ml: 'auto', pl: 2, color: 'text.secondary' }}>
            {choices.find((choice) => choice.name === name)?.pods}
            {hidden > 0 && index === choices.length - 1 && ` · type to find ${hidden} more`}
          </Box>
        </li>
      )}
      renderInput={(params) => <TextField {...params} label={label} />}
    />
  );
}
