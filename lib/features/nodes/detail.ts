import type { Machine } from '@/lib/capi/machine';
import type { Condition } from '@/lib/kube/conditions';
import type { Node } from '@/lib/kube/node';
import type { Freshness } from '@/lib/kube/listing';
import type { Origins } from './origins';
import type { NodeItem } from './node-row';

/** All that the stores know of one node, or of a machine that has none. */
export interface NodeDetail {
  /** Null while it cannot be told whether there is such a node. */
  row: NodeItem | null;
  node: Node | null;
  machine: Machine | null;
  origins: Origins;
  sources: { machines: Freshness; nodes: Freshness; pods: Freshness };
}

/** What a node uses at this moment, or why that is not known. */
export type NodeUsage = { cpu: number; memory: number } | { unknown: string };

export interface MachineConditions {
  conditions: Condition[];
}
