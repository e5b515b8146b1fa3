/** What every placement planner starts from. */
import type { KubeObject } from '@/lib/kube/object';
import type { Pod } from '@/lib/kube/pod';
import type { Scheduler } from '@/lib/scheduling/scheduler';
import type { Own, Target } from '@/lib/features/placement/place';
import { NO_RULE, type Rule } from '@/lib/features/placement/rule';
import { namespaceRecordOf, readable } from '@/lib/features/placement/stored';
import type { TaintedNode } from '@/lib/features/placement/trouble';
import type { Workload } from '@/lib/features/placement/workload';

export interface LiveWorkload {
  object: KubeObject;
  workload: Workload;
}

/** The whole cluster as the scheduler sees it, and the pods of the namespace. */
export interface Scheduling {
  scheduler: Scheduler;
  pods: Pod[];
}

/** One namespace, freshly read. */
export interface NamespaceState {
  namespace: KubeObject;
  workloads: LiveWorkload[];
  /** The pods that wait for a node. */
  unscheduled: Pod[];
  /** Missing while they cannot be listed. */
  nodes?: TaintedNode[];
  /** Missing unless the pods of all namespaces can be listed. */
  scheduling?: () => Scheduling;
}

/** A workload and what is to become of it. */
export interface WorkloadUpdate extends LiveWorkload {
  own: Own;
  target: Target;
}

export function namespaceRule({ namespace }: Pick<NamespaceState, 'namespace'>): Rule {
  return readable(namespaceRecordOf(namespace))?.scheduling ?? NO_RULE;
}
