/** How a cluster and a group say that they are in an operation. */
import Checklist from '@mui/icons-material/Checklist';
import Alert from '@mui/material/Alert';
import type { ReactNode } from 'react';
import { useLive } from '@/components/data/api';
import { useOptionalCluster } from '@/components/data/cluster';
import { PageLink } from '@/components/ui/PageLink';
import { rootUrl } from '@/lib/api/route-url';
import { pageUrl } from '@/lib/api/urls';
import type { OperationView } from '@/lib/features/operations/view';
import { clusterKey } from '@/lib/kube/cluster-ref';

/** Each with only this cluster's steps. A drain shows on its nodes. */
function useOpenOperations(): OperationView[] {
  const cluster = useOptionalCluster();
  const { data, isPlaceholderData } = useLive(
    cluster && rootUrl('operations', { cluster: clusterKey(cluster), only: 'unfinished' }),
  );
  return (cluster && !isPlaceholderData && data?.items.filter(({ type }) => type !== 'drain')) || [];
}

export function OperationBanner(): ReactNode {
  return useOpenOperations().map(({ id, title, phase, steps }) => (
    <Alert key={id} severity={phase === 'halted' ? 'warning' : 'info'} role="note">
      This cluster is in the operation{' '}
      <PageLink href={pageUrl.operation(id)} color="inherit" underline="always">
        {title}
      </PageLink>
      , which {phase === 'halted' ? 'has halted' : `is ${phase}`}. Steps done here:{' '}
      {steps.filter(({ endedAt }) => endedAt).length} of {steps.length}.
    </Alert>
  ));
}

export function GroupOperation({ group }: { group: string }): ReactNode {
  const operation = useOpenOperations().find(({ steps }) => steps.some((step) => step.group === group));
  return (
    operation && (
      <PageLink href={pageUrl.operation(operation.id)} aria-label="In an operation" sx={{ display: 'flex' }}>
        <Checklist titleAccess={`In the operation ${operation.title}`} />
      </PageLink>
    )
  );
}
