import Alert from '@mui/material/Alert';
import AlertTitle from '@mui/material/AlertTitle';
import type { ReactNode } from 'react';
import { useWriteObstacle } from '@/components/data/console';
import { usePolled } from '@/components/data/api';
import { useCluster } from '@/components/data/cluster';
import { useReview } from '@/components/review/ReviewProvider';
import { ActionButton } from '@/components/ui/ActionButton';
import { clusterUrl } from '@/lib/api/route-url';
import { placementNeed } from '@/lib/features/placement/needs';
import type { Blame, TermOrigin } from '@/lib/features/placement/blame';
import type { PendingPod, WorkloadRow } from '@/lib/features/placement/view';
import { describeWayBack } from '@/lib/features/placement/wording';
import { labelOf } from '@/lib/features/placement/workload';
import { count } from '@/lib/base/text';

const SOURCES: Record<TermOrigin, string> = {
  namespace: 'from the namespace',
  workload: 'from the workload',
  nodeSelector: "from the workload's nodeSelector",
  pod: "in the pod, from neither level's present terms",
};

function Terms({ verdict, terms, matching }: Blame): ReactNode {
  if (terms.length === 0) return <div>No term keeps it out.</div>;
  const lead = {
    alone: 'No node matches:',
    together: 'No node matches these together:',
    other: `These terms leave it ${count(matching, 'node')}, where something else keeps it out:`,
  };
  return (
    <div>
      {lead[verdict]}
      <ul style={{ margin: 0 }}>
        {terms.map(({ term, source }, index) => (
          <li key={index}>
            <strong>{term}</strong>, {SOURCES[source]}
          </li>
        ))}
      </ul>
    </div>
  );
}

function SchedulerEvent({
  namespace,
  pod: { name, uid },
}: {
  namespace: string;
  pod: PendingPod;
}): ReactNode {
  const url = clusterUrl(useCluster(), 'events', {
    kind: 'Pod',
    namespace,
    name,
    uid,
    q: 'FailedScheduling',
    limit: 1,
  });
  const { data, error } = usePolled(url);
  const [event] = data?.items ?? [];
  if (event) return <div>The scheduler says: {event.message}</div>;
  const trouble = error?.message ?? data?.reason;
  if (trouble) return <div>The scheduler&apos;s event cannot be read. {trouble}</div>;
  return <div>{data ? 'The scheduler has left no recent event.' : "Reading the scheduler's event…"}</div>;
}

/** Why a workload's pods are not running, and the way back while a pod has no node. */
export function StuckWorkload({ namespace, row }: { namespace: string; row: WorkloadRow }): ReactNode {
  const cluster = useCluster();
  const review = useReview();
  const writeObstacle = useWriteObstacle('workload', namespace)(placementNeed(namespace, row));
  const { pending, pendingPods, wayBack } = row;
  const failed = row.progress === 'failed';
  const rollBack = (
    <ActionButton
      color="inherit"
      variant="outlined"
      obstacle={writeObstacle ?? (!wayBack && 'Nodedeck holds no earlier terms for this workload.')}
      onClick={() => wayBack && review({ cluster, change: wayBack.change })}
    >
      Roll back
    </ActionButton>
  );
  return (
    <Alert
      component="section"
      role="region"
      aria-label={labelOf(row)}
      severity={failed ? 'error' : 'warning'}
      action={pending && rollBack}
      slotProps={{ message: { sx: { display: 'grid', gap: 0.5 } }, action: { sx: { pt: 1 } } }}
    >
      <AlertTitle sx={{ mb: 0 }}>
        {labelOf(row)} {failed ? 'has failed: it is past its progress deadline' : 'waits for a node'}
      </AlertTitle>
      {pending && (
        <>
          <div>
            {pending.name} is Pending{pendingPods > 1 && `, with ${count(pendingPods - 1, 'other pod')}`}.
          </div>
          {pending.blame && <Terms {...pending.blame} />}
          <SchedulerEvent namespace={namespace} pod={pending} />
        </>
      )}
      {failed && !pending && <div>All its pods have a node, so no term keeps them out.</div>}
      {pending && wayBack && <div>{describeWayBack(wayBack)}</div>}
    </Alert>
  );
}
