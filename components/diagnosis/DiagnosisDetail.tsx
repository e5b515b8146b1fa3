import Alert from '@mui/material/Alert';
import Box from '@mui/material/Box';
import Typography from '@mui/material/Typography';
import type { ReactNode } from 'react';
import type { DiagnosisView } from '@/lib/features/diagnosis/diagnosis-view';
import { Chain } from './Chain';
import { EvidenceItem } from './EvidenceItem';
import { Remedies } from './Remedies';

export default function DiagnosisDetail({ diagnosis }: { diagnosis: DiagnosisView }): ReactNode {
  const { cause, chain, caution, evidence, nextStep, remedies } = diagnosis;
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
      {chain && <Chain links={chain} />}
      {evidence.map((each) => (
        <EvidenceItem key={JSON.stringify(each.object)} evidence={each} withEvents={cause === 'unknown'} />
      ))}
      <Typography variant="body2">
        <b>Next step.</b> {nextStep}
      </Typography>
      {caution && (
        <Alert severity="error" role="none">
          {caution}
        </Alert>
      )}
      <Remedies remedies={remedies} />
    </Box>
  );
}
