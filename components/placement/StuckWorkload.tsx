import Alert from '@mui/material/Alert';
import AlertTitle from '@mui/material/AlertTitle';
import type { ReactNode } from 'react';
import { useWriteObstacle } from '@/components/data/console';
import { usePolled } from '@/components/data/polled';
import { useCluster } from '@/components/data/url-state';
import { useReview } from '@/components/review/ReviewProvider';
import { ActionButton } from '@/components/ui/ActionButton';
import { placementNeed } from '@/lib/placement/needs';
import type { KubeEvent } from '@/lib/kube/event';
import type { Listing } from '@/lib/listing';
import type { Blame, Source } from '@/lib/placement/blame';
import type { PendingPod, WorkloadRow } from '@/lib/placement/view';
import { labelOf } from '@/lib/placement/workload';
import { count } from '@/lib/text';
import { apiUrl } from '@/lib/urls';

const SOURCES: Record<Source, string> = {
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
  const url = apiUrl.cluster(useCluster(), ['events'], {
    kind: 'Pod',
    namespace,
    name,
    uid,
    q: 'FailedScheduling',
    limit: 1,
  });
  const { data, error } = usePolled<Listing<KubeEvent>>(url);
  const [event] = data?.items ?? [];
  if (event) return <div>The scheduler says: {event.message}</div>;
  const trouble = error?.message ?? data?.reason;
  if (trouble) return <div>The scheduler&apos;s event cannot be read. {trouble}</div>;
  return <div>{data ? 'The scheduler has left no recent event.' : "Reading the scheduler's event…"}</div>;
}

/** Why a workload's pods are not running, and the way back once it has failed. */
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
      action={failed && rollBack}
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
      {failed && wayBack && <div>{wayBack.summary}</div>}
    </Alert>
  );
}
