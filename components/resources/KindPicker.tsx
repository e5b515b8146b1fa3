import Autocomplete, { createFilterOptions } from '@mui/material/Autocomplete';
import TextField from '@mui/material/TextField';
import ToggleButton from '@mui/material/ToggleButton';
import ToggleButtonGroup from '@mui/material/ToggleButtonGroup';
import type { ReactNode } from 'react';
import {
  CLUSTER,
  KUBEADM_CONTROL_PLANE,
  MACHINE,
  MACHINE_DEPLOYMENT,
  MACHINE_HEALTH_CHECK,
  MACHINE_SET,
} from '@/lib/capi/api';
import { formatKind } from '@/lib/features/resources/address';
import type { KindRow } from '@/lib/features/resources/resource-row';

const SHORTCUTS = [
  CLUSTER,
  KUBEADM_CONTROL_PLANE,
  MACHINE_DEPLOYMENT,
  MACHINE_SET,
  MACHINE,
  MACHINE_HEALTH_CHECK,
].map(formatKind);

const byKindOrGroup = createFilterOptions<KindRow>({ stringify: ({ name }) => name, trim: true });

interface Props {
  kinds: KindRow[];
  value?: string;
  onChange: (name: string) => void;
}

/** Every kind in a drop-down, and the everyday ones a click away. */
export function KindPicker({ kinds, value, onChange }: Props): ReactNode {
  const find = (wanted: string | undefined): KindRow | undefined => kinds.find(({ name }) => name === wanted);
  return (
    <>
      <Autocomplete
        autoHighlight
        size="small"
        sx={{ width: 300, maxWidth: '100%', '& .MuiAutocomplete-clearIndicator': { display: 'none' } }}
        options={kinds}
        value={find(value) ?? null}
        onChange={(_, chosen) => chosen && onChange(chosen.name)}
        groupBy={({ group }) => group}
        getOptionKey={({ name }) => name}
        getOptionLabel={({ kind }) => kind}
        filterOptions={byKindOrGroup}
        renderInput={(params) => <TextField {...params} label="Kind" />}
      />
      <ToggleButtonGroup
        exclusive
        size="small"
        aria-label="Common kinds"
        value={value}
        onChange={(_, name: string | null) => name && onChange(name)}
        sx={{ overflowX: 'auto' }}
      >
        {SHORTCUTS.flatMap((name) => find(name) ?? []).map(({ name, kind }) => (
          <ToggleButton key={name} value={name} sx={{ px: 1.25, color: 'text.secondary' }}>
            {kind}
          </ToggleButton>
        ))}
      </ToggleButtonGroup>
    </>
  );
}
