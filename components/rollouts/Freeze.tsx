import AcUnit from '@mui/icons-material/AcUnit';
import Alert from '@mui/material/Alert';
import type { ReactNode } from 'react';
import { useLive } from '@/components/data/api';
import { useWriteObstacle } from '@/components/data/console';
import { useOptionalCluster } from '@/components/data/cluster';
import { useReview } from '@/components/review/ReviewProvider';
import { ActionButton } from '@/components/ui/ActionButton';
import { Age } from '@/components/ui/Age';
import { clusterUrl } from '@/lib/api/route-url';
import { CLUSTER } from '@/lib/capi/api';
import { need } from '@/lib/capi/rights';
import { isLocal, type ClusterRef } from '@/lib/kube/cluster-ref';
import type { Freeze } from '@/lib/features/rollouts/rollout-row';

/** `cluster` is missing on a page that has no Cluster object. */
function useFreeze(): Partial<Freeze> & { cluster?: ClusterRef } {
  const ref = useOptionalCluster();
  const cluster = ref && !isLocal(ref) ? ref : undefined;
  const { data, isPlaceholderData } = useLive(cluster && clusterUrl(cluster, 'freeze'));
  // A placeholder is the answer for the cluster that was open before.
  return { cluster, ...(!isPlaceholderData && data) };
}

export function FreezeButton(): ReactNode {
  const { cluster, frozen } = useFreeze();
  const review = useReview();
  const obstacle =
    useWriteObstacle('management')(need('patch', CLUSTER, cluster?.name)) ??
    (frozen && 'The cluster is frozen already.');
  if (!cluster) return null;
  return (
    <ActionButton
      startIcon={<AcUnit />}
      obstacle={obstacle}
      onClick={() => review({ cluster, change: { type: 'freeze-cluster' } })}
    >
      Freeze cluster
    </ActionButton>
  );
}

export function FreezeBanner(): ReactNode {
  const { cluster, frozen, since } = useFreeze();
  const review = useReview();
  const obstacle = useWriteObstacle('management')(need('patch', CLUSTER, cluster?.name));
  if (!cluster || !frozen) return null;
  const lift = (
    <ActionButton
      color="inherit"
      variant="outlined"
      obstacle={obstacle}
      onClick={() => review({ cluster, change: { type: 'unfreeze-cluster' } })}
    >
      Lift freeze
    </ActionButton>
  );
  return (
    <Alert
      severity="warning"
      icon={<AcUnit fontSize="inherit" />}
      action={lift}
      slotProps={{ action: { sx: { flexShrink: 0, alignItems: 'center', pt: 0, mr: 0 } } }}
    >
      <strong>{cluster.name} is frozen.</strong> Cluster API is paused
      {since && (
        // The age ticks, and a screen reader should not read the banner out each time.
        <span aria-live="off">
          {' '}
          (for <Age since={since} />)
        </span>
      )}
      : no machine is created, replaced, repaired or deleted until the freeze is lifted.
    </Alert>
  );
}
