import Box from '@mui/material/Box';
import type { ReactNode } from 'react';
import { CheckControl, FieldSection, TextControl, type Option } from '@/components/ui/fields';
import { WINDOW_EXAMPLE } from '@/lib/features/operations/window-text';

interface Props {
  hasWaves?: boolean;
  soakHelp: string;
  children?: ReactNode;
}

export function PaceFields({ hasWaves, soakHelp, children }: Props): ReactNode {
  const approvals: Option[] = [
    { value: '', label: 'Only now' },
    ...(hasWaves ? [{ value: 'waves', label: 'Before each wave' }] : []),
    { value: 'steps', label: 'Before each step' },
  ];
  return (
    <FieldSection title="Pace">
      {children}
      <TextControl name="soak" label="Soak" placeholder="None" help={soakHelp} />
      <TextControl
        name="approval"
        label="Approval"
        options={approvals}
        help="When somebody must review again and approve."
      />
      <TextControl
        name="window"
        label="Window"
        placeholder="Any time"
        help={`Steps start only in these hours, for example ${WINDOW_EXAMPLE}.`}
        sx={{ gridColumn: '1 / -1' }}
      />
      <Box sx={{ gridColumn: '1 / -1', mt: -1 }}>
        <CheckControl
          name="includeGitOwned"
          label="Write directly to groups that Git or Helm manages, although the change will be undone"
        />
      </Box>
    </FieldSection>
  );
}
