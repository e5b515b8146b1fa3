import Alert from '@mui/material/Alert';
import Box from '@mui/material/Box';
import type { ReactNode } from 'react';
import { FieldSection, TextControl } from '@/components/ui/fields';

const REASONS = {
  autoscaler:
    'To scale this group up from zero, the autoscaler needs the size of one machine, and the template does not say.',
  review:
    'Nodedeck cannot tell the size of the new machines from their template. Enter it, and the review checks whether the pods fit. If you leave it empty, the review warns that the size is unknown.',
};

/** Above every tab, since an edit on any of them can raise the question. */
export function CapacityFields({ askedFor }: { askedFor: keyof typeof REASONS }): ReactNode {
  return (
    <Box sx={{ mb: 2.5 }}>
      <FieldSection>
        <Alert severity="info">{REASONS[askedFor]}</Alert>
        <TextControl name="capacity.cpus" label="vCPUs per machine" />
        <TextControl
          name="capacity.memory"
          label="GiB per machine"
          help="The memory of one machine, such as 16 or 16Gi."
        />
        <TextControl name="capacity.gpus" label="GPUs per machine" placeholder="0" />
      </FieldSection>
    </Box>
  );
}
