import type { Node } from '@/lib/kube/node';
import type { KubeObject } from '@/lib/kube/object';
import { valueAt } from '@/lib/kube/path';
import type { Pod } from '@/lib/kube/pod';
import { templateDemands, type Demands } from '@/lib/scheduling/demands';
import type { Budget } from './budgets';

export interface Daemon {
  uid?: string;
  demands: Demands;
}

export function toDaemon(daemonSet: KubeObject): Daemon {
  return {
    uid: daemonSet.metadata.uid,
    demands: templateDemands(valueAt(daemonSet, ['spec', 'template', 'spec'])),
  };
}

/** What runs in a cluster, as far as the caller may see it. */
export interface WorkloadView {
  nodes: Node[];
  /** The empty name finds the pods that wait for a node. */
  podsOn(node: string): Pod[];
  podsIn(namespace: string): Pod[];
  parentOf(pod: Pod): Pod['owner'];
  budgets: Budget[];
  daemons: Daemon[];
  /** `undefined` is "could not find out". */
  autoscalerRuns?: boolean;
  /** For each kind that is not fully known, why. */
  gaps: { pods?: string; budgets?: string; daemons?: string };
}

/** Neither nodes nor pods can be seen. */
export interface Blind {
  reason: string;
}
