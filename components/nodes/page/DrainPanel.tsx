import Box from '@mui/material/Box';
import Paper from '@mui/material/Paper';
import type { ReactNode } from 'react';
import { useWriteObstacle } from '@/components/data/console';
import { useCluster } from '@/components/data/cluster';
import { DrainState } from '@/components/nodes/NodeState';
import { useReview } from '@/components/review/ReviewProvider';
import { ActionButton } from '@/components/ui/ActionButton';
import { Age } from '@/components/ui/Age';
import { Status, type Tone } from '@/components/ui/Status';
import type { DrainView } from '@/lib/features/nodes/drain-progress';
import { isUnderWay, type RemainingPod } from '@/lib/kube/drain-record';
import { count, nameList } from '@/lib/base/text';
import { FactTable } from '@/components/ui/Section';
import { NODE } from '@/lib/kube/node';
import { need } from '@/lib/capi/rights';

const POD_STATES: Record<RemainingPod['state'], { tone: Tone; text: string }> = {
  stopping: { tone: 'busy', text: 'Stopping' },
  held: { tone: 'warning', text: 'Held back' },
  left: { tone: 'warning', text: 'Needs your consent' },
  failed: { tone: 'error', text: 'Eviction failed' },
};

function PodState({ pod: { state, namespace, budget } }: { pod: RemainingPod }): ReactNode {
  const { tone, text } = POD_STATES[state];
  return <Status tone={tone}>{budget ? `${text} by budget ${namespace}/${budget}` : text}</Status>;
}

export function DrainPanel({ node, drain }: { node: string; drain: DrainView }): ReactNode {
  const cluster = useCluster();
  const review = useReview();
  const obstacle = useWriteObstacle('workload')(need('patch', NODE, node));
  const { status, by, startedAt, heartbeatAt, cancelledBy, message, gone, pods, queue, consent } = drain;
  const interrupted = status === 'interrupted';
  // An interruption also stops the nodes that were still waiting.
  const rest = interrupted ? queue.slice(Math.max(queue.indexOf(node), 0)) : [node];
  const stopped = interrupted || status === 'cancelled';
  return (
    <Paper component="section" aria-label="Drain" variant="outlined" sx={{ display: 'grid', gap: 1, p: 1.5 }}>
      <Box sx={{ display: 'flex', flexWrap: 'wrap', alignItems: 'center', gap: 1 }}>
        <Box role="status" sx={{ flex: 1, fontWeight: 600 }}>
          <DrainState drain={drain} />
        </Box>
        {!isUnderWay(status) && status !== 'drained' && (
          <ActionButton
            variant="outlined"
            obstacle={obstacle}
            onClick={() => review({ cluster, change: { type: 'drain-nodes', nodes: rest, consent } })}
          >
            Resume drain
          </ActionButton>
        )}
        {(isUnderWay(status) || interrupted) && (
          <ActionButton
            variant="outlined"
            obstacle={obstacle}
            onClick={() => review({ cluster, change: { type: 'cancel-drain', nodes: [node] } })}
          >
            Cancel drain
          </ActionButton>
        )}
      </Box>
      <Box sx={{ color: 'text.secondary', overflowWrap: 'anywhere' }}>
        Started by {by} <Age since={startedAt} /> ago. {cancelledBy && `Cancelled by ${cancelledBy}. `}
        {interrupted && (
          <>
            Last heartbeat <Age since={heartbeatAt} /> ago.{' '}
          </>
        )}
        {message && `${message} `}
        {gone + pods.length > 0 && `${gone} of ${count(gone + pods.length, 'pod')} gone. `}
        {queue.length > 1 && `Node ${queue.indexOf(node) + 1} of ${queue.length}: ${nameList(queue)}.`}
      </Box>
      {pods.length > 0 && (
        <FactTable
          label="Pods still on the node"
          headings={['Pod', stopped ? 'Last state' : 'State', 'Why']}
          rows={pods.map((pod) => [
            `${pod.namespace}/${pod.name}`,
            <PodState key="state" pod={pod} />,
            pod.reason,
          ])}
        />
      )}
    </Paper>
  );
}
