import Alert from '@mui/material/Alert';
import AlertTitle from '@mui/material/AlertTitle';
import Box from '@mui/material/Box';
import type { ReactNode } from 'react';
import { ClusterContext } from '@/components/data/cluster';
import { GroupDiagnoses } from '@/components/diagnosis/GroupDiagnoses';
import type { StepView } from '@/lib/features/operations/view';
import { parseClusterKey } from '@/lib/kube/cluster-ref';

/** Why a step has halted the operation, with its group's diagnosis as that is now. */
export function HaltNotice({ step, action }: { step: StepView; action: ReactNode }): ReactNode {
  const { cluster, group, groupKind, title, halt, endedAt } = step;
  if (!halt) return null;
  return (
    <Alert severity="error" action={action} slotProps={{ message: { sx: { flex: 1 } } }}>
      <AlertTitle>
        {cluster}: {title}
      </AlertTitle>
      {halt.message} {endedAt && 'The step has finished since then, and the operation can be resumed.'}
      {halt.details.length > 0 && (
        <Box component="ul" sx={{ my: 0.5, pl: 2.5 }}>
          {halt.details.map((detail) => (
            <li key={detail}>{detail}</li>
          ))}
        </Box>
      )}
      {group && !endedAt && (
        <ClusterContext value={parseClusterKey(cluster)}>
          <Box sx={{ display: 'grid', gap: 0.25, mt: 0.5, color: 'text.primary' }}>
            <GroupDiagnoses group={group} kind={groupKind ?? undefined} />
          </Box>
        </ClusterContext>
      )}
    </Alert>
  );
}
