import type { NodeRowState } from '@/lib/features/nodes/kinds';

export const NODE_STATE_LABELS: Record<NodeRowState, string> = {
  ready: 'Ready',
  'not-ready': 'NotReady',
  provisioning: 'Provisioning',
  deleting: 'Deleting',
  'node-missing': 'Node missing',
  unknown: 'Unknown',
};

/** "Ready, cordoned, outdated". */
export function describeNodeState({
  state,
  hasNode,
  cordoned,
  outdated,
}: { state: NodeRowState } & Record<'hasNode' | 'cordoned' | 'outdated', boolean>): string {
  return [
    NODE_STATE_LABELS[state],
    state === 'provisioning' && !hasNode && 'no node yet',
    cordoned && 'cordoned',
    outdated && 'outdated',
  ]
    .filter(Boolean)
    .join(', ');
}
