import Autocomplete from '@mui/material/Autocomplete';
import Dialog from '@mui/material/Dialog';
import TextField from '@mui/material/TextField';
import Typography from '@mui/material/Typography';
import { useRouter } from 'next/navigation';
import { useState, type ReactNode } from 'react';
import { useDestinations } from './useDestinations';

export default function JumpDialog({ onClose }: { onClose: () => void }): ReactNode {
  const router = useRouter();
  const [text, setText] = useState('');
  const { destinations, searching } = useDestinations(text);
  return (
    <Dialog
      open
      onClose={onClose}
      slotProps={{
        paper: { 'aria-label': 'Jump to', sx: { alignSelf: 'start', mt: 10, p: 2, overflow: 'visible' } },
      }}
    >
      <Autocomplete
        open
        autoHighlight
        disablePortal
        forcePopupIcon={false}
        value={null}
        inputValue={text}
        options={destinations}
        loading={searching}
        loadingText="Searching…"
        noOptionsText="Nothing matches."
        filterOptions={(options) => options}
        getOptionLabel={({ name }) => name}
        getOptionKey={({ href, kind }) => `${kind} ${href}`}
        onInputChange={(_, value, reason) => reason !== 'reset' && setText(value)}
        onClose={(_, reason) => reason === 'escape' && onClose()}
        onChange={(_, destination) => {
          if (destination) router.push(destination.href);
          onClose();
        }}
        renderInput={(props) => (
          <TextField {...props} autoFocus label="Page, cluster, group, node or action" />
        )}
        renderOption={({ key, ...props }, { name, kind, where }) => (
          <li key={key} {...props}>
            {name}
            <Typography variant="body2" color="textSecondary" sx={{ ml: 'auto', pl: 2 }}>
              {where ? `${kind} in ${where}` : kind}
            </Typography>
          </li>
        )}
      />
    </Dialog>
  );
}
