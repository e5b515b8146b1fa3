import Box from '@mui/material/Box';
import type { ReactNode } from 'react';
import { useLive } from '@/components/data/api';
import { useCluster } from '@/components/data/cluster';
import { Status } from '@/components/ui/Status';
import { clusterUrl } from '@/lib/api/route-url';
import { DiagnosisLine } from './DiagnosisLine';

export function MachineDiagnoses({ machine }: { machine: string }): ReactNode {
  const { data, error } = useLive(clusterUrl(useCluster(), 'diagnoses', { machine }));
  // While another machine's page loads, the last answer is still here.
  const diagnoses = data?.items.filter(({ machines }) => machines.includes(machine)) ?? [];
  if (diagnoses.length === 0 && !error) return null;
  return (
    <Box
      sx={{
        display: 'grid',
        gap: 0.5,
        p: 1,
        border: 1,
        borderColor: 'divider',
        borderRadius: 1,
        bgcolor: 'background.paper',
        typography: 'body2',
      }}
    >
      {diagnoses.map((diagnosis) => (
        <DiagnosisLine key={diagnosis.id} diagnosis={diagnosis} />
      ))}
      {error && <Status tone="unknown">Cannot tell whether it is stuck. {error.message}</Status>}
    </Box>
  );
}
