import type { ClusterRef } from '@/lib/kube/cluster-ref';

/** A group or a node of some cluster, to jump to. */
export interface Place {
  kind: 'Group' | 'Node';
  name: string;
  cluster: ClusterRef;
}
