import Box from '@mui/material/Box';
import { useId, type ReactNode } from 'react';
import { useWriteObstacle } from '@/components/data/console';
import { useCluster } from '@/components/data/cluster';
import { useReview } from '@/components/review/ReviewProvider';
import { ActionButton } from '@/components/ui/ActionButton';
import { MACHINE } from '@/lib/capi/api';
import { NODE } from '@/lib/kube/node';
import { need } from '@/lib/capi/rights';
import type { RemedyView } from '@/lib/features/diagnosis/diagnosis-view';

function useRemedyObstacle(change: RemedyView['change']): string | undefined {
  const inside = useWriteObstacle(
    'workload',
    change.type === 'delete-pod' ? change.pod.namespace : undefined,
  );
  const beside = useWriteObstacle('management');
  if (change.type === 'delete-pod')
    return inside(need('delete', { group: '', kind: 'Pod' }, change.pod.name));
  return change.type === 'mark-out-of-service'
    ? inside(need('patch', NODE, change.node))
    : beside(need('patch', MACHINE));
}

function RemedyRow({ remedy: { label, subject, cost, change } }: { remedy: RemedyView }): ReactNode {
  const cluster = useCluster();
  const review = useReview();
  const obstacle = useRemedyObstacle(change);
  const costId = useId();
  return (
    <>
      <ActionButton
        variant="outlined"
        color="error"
        obstacle={obstacle}
        aria-describedby={costId}
        onClick={() => review({ cluster, change })}
      >
        {label}
      </ActionButton>
      <Box id={costId} sx={{ color: 'text.secondary', overflowWrap: 'anywhere' }}>
        <Box component="span" sx={{ color: 'text.primary' }}>
          {subject}.
        </Box>{' '}
        {cost}
      </Box>
    </>
  );
}

export function Remedies({ remedies }: { remedies: RemedyView[] }): ReactNode {
  if (remedies.length === 0) return null;
  return (
    <Box
      sx={{
        display: 'grid',
        gridTemplateColumns: 'auto 1fr',
        gap: 1,
        columnGap: 1.5,
        alignItems: 'center',
        typography: 'body2',
      }}
    >
      {remedies.map((remedy) => (
        <RemedyRow key={`${remedy.label} ${remedy.subject}`} remedy={remedy} />
      ))}
    </Box>
  );
}
