/** What every placement planner starts from. */
import type { KubeObject } from '@/lib/kube/object';
import type { Pod } from '@/lib/kube/pod';
import type { Own, Target } from '@/lib/placement/place';
import { NO_RULE, type Rule } from '@/lib/placement/rule';
import { namespaceRecordOf, readable } from '@/lib/placement/stored';
import type { TaintedNode } from '@/lib/placement/trouble';
import type { Workload } from '@/lib/placement/workload';

export interface Subject {
  object: KubeObject;
  workload: Workload;
}

/** One namespace, freshly read. */
export interface Scene {
  namespace: KubeObject;
  subjects: Subject[];
  /** The pods that wait for a node. */
  unscheduled: Pod[];
  /** Missing while they cannot be listed. */
  nodes?: TaintedNode[];
}

/** A workload and what is to become of it. */
export interface Move extends Subject {
  own: Own;
  target: Target;
}

export function namespaceRule({ namespace }: Pick<Scene, 'namespace'>): Rule {
  return readable(namespaceRecordOf(namespace))?.scheduling ?? NO_RULE;
}
