import Alert from '@mui/material/Alert';
import Box from '@mui/material/Box';
import type { ReactNode } from 'react';
import { FieldSection, TextControl } from '@/components/ui/fields';

/** Above every tab, since an edit on any of them can raise the question. */
export function CapacityFields(): ReactNode {
  return (
    <Box sx={{ mb: 2.5 }}>
      <FieldSection>
        <Alert severity="info">
          To scale this group up from zero, the autoscaler needs the size of one machine, and the template
          does not say.
        </Alert>
        <TextControl name="capacity.cpus" label="vCPUs per machine" />
        <TextControl name="capacity.memory" label="GiB per machine" help="Its memory, as 16 or 16Gi." />
        <TextControl name="capacity.gpus" label="GPUs per machine" placeholder="0" />
      </FieldSection>
    </Box>
  );
}
