/** What the Placement page is sent. */
import type { WayBack } from './changes/roll-back';
import type { StringMap } from '@/lib/kube/object';
import type { Listing } from '@/lib/kube/listing';
import type { LabelledNode } from '@/lib/kube/node-terms';
import type { Blame } from './blame';
import type { Progress, Rollout, RolloutHold } from './progress';
import type { Affinity, Rule } from './rule';
import type { WorkloadId } from './workload';

/** `behind`: it is new, or missed a change. `unknown`: its namespace's terms cannot be read. */
export type Sync = 'in-sync' | 'behind' | 'overwritten' | 'unreadable' | 'unknown';

export interface PendingPod {
  name: string;
  uid: string;
  /** Null while the nodes are not known. */
  blame: Blame | null;
}

export interface WorkloadRow extends WorkloadId {
  own: Rule;
  /** What both levels come to, which the template has unless it is out of sync. */
  resolved: Affinity;
  nodeSelector: StringMap;
  matchingNodes: number | null;
  sync: Sync;
  progress: Progress;
  held: RolloutHold | null;
  pods: Rollout['pods'] | null;
  pendingPods: number;
  /** The one that has waited longest. */
  pending: PendingPod | null;
  wayBack: WayBack | null;
}

export interface NamespaceRow {
  name: string;
  /** Null while it is not known, or cannot be read. */
  rule: Rule | null;
  unreadable: boolean;
  /** `placed` are the workloads that have terms, of their own or from the namespace. */
  counts: { workloads: number; placed: number; outOfSync: number; pending: number; failed: number } | null;
}

export interface WorkloadListing extends Listing<WorkloadRow> {
  namespace: NamespaceRow;
}

/** What the editor opens with. */
export interface Terms {
  namespace: Rule;
  workload?: { own: Rule; nodeSelector: StringMap };
  /** Set when an annotation that the terms depend on cannot be read. */
  notice?: string;
}

/** Nodes that look the same through the label keys that were asked for. */
export interface NodeClass extends LabelledNode {
  count: number;
}

export interface NodeLabels extends Listing<NodeClass> {
  asked: string[];
  /** Every label key that some node has. */
  keys: string[];
}

/** The key that stands for a node's name, as in `matchFields`. */
export const NODE_NAME = 'metadata.name';

export function isOutOfSync(sync: Sync): boolean {
  return sync === 'behind' || sync === 'overwritten';
}
