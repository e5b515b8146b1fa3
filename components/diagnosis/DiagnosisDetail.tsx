import Box from '@mui/material/Box';
import Typography from '@mui/material/Typography';
import type { ReactNode } from 'react';
import type { Diagnosis } from '@/lib/diagnosis/diagnosis';
import { EvidenceItem } from './EvidenceItem';
import { Remedies } from './Remedies';

export default function DiagnosisDetail({ diagnosis }: { diagnosis: Diagnosis }): ReactNode {
  const { cause, evidence, nextStep, remedies } = diagnosis;
  return (
    <Box
      sx={{
        display: 'grid',
        gridTemplateColumns: 'minmax(0, 1fr)',
        gap: 1,
        m: 1,
        pl: 1.5,
        borderLeft: 1,
        borderColor: 'divider',
      }}
    >
      {evidence.map((each) => (
        <EvidenceItem key={JSON.stringify(each.object)} evidence={each} withEvents={cause === 'unknown'} />
      ))}
      <Typography variant="body2">
        <b>Next step.</b> {nextStep}
      </Typography>
      <Remedies remedies={remedies} />
    </Box>
  );
}
