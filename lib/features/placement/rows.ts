/** The rows of the Placement page, from what the watches know. */
import { wayBackOf } from './changes/roll-back';
import type { Pod } from '@/lib/kube/pod';
import type { LabelledNode } from '@/lib/kube/node-terms';
import { blameFor } from './blame';
import { isOverwritten, ownOf, sameTemplate, targetOf } from './place';
import { progressOf, runsPod, type Progress, type Rollout } from './progress';
import { isEmptyRule, NO_RULE, type Rule } from './rule';
import { readable, UNREADABLE, type NamespaceRecord, type Stored } from './stored';
import { nodesFor } from './trouble';
import { isOutOfSync, type NamespaceRow, type Sync, type WorkloadRow } from './view';
import type { Workload } from './workload';

export interface WatchedNamespace {
  name: string;
  record: Stored<NamespaceRecord>;
}

export interface WatchedWorkload extends Workload {
  namespace: string;
  rollout: Rollout;
}

function ruleIn(namespace: WatchedNamespace | undefined): Rule | undefined {
  return !namespace || namespace.record === UNREADABLE
    ? undefined
    : (namespace.record?.scheduling ?? NO_RULE);
}

/** One namespace as the watches know it. */
export interface NamespaceView {
  namespace?: WatchedNamespace;
  unscheduled: Pod[];
  now: number;
}

function stateOf(
  workload: WatchedWorkload,
  { namespace, unscheduled, now }: NamespaceView,
): { sync: Sync; progress: Progress; waiting: Pod[] } {
  const rule = ruleIn(namespace);
  const waiting = unscheduled.filter((pod) => runsPod(workload, workload.rollout, pod));
  const progress = progressOf(workload, workload.rollout, waiting, now);
  if (workload.record === UNREADABLE) return { sync: 'unreadable', progress, waiting };
  if (!rule) return { sync: 'unknown', progress, waiting };
  const drift = isOverwritten(workload) ? 'overwritten' : 'behind';
  return { sync: sameTemplate(workload, targetOf(workload, rule)) ? 'in-sync' : drift, progress, waiting };
}

export function toWorkloadRow(
  workload: WatchedWorkload,
  namespaceView: NamespaceView,
  nodes: LabelledNode[] | undefined,
): WorkloadRow {
  const { kind, name, namespace, rollout } = workload;
  const { sync, progress, waiting } = stateOf(workload, namespaceView);
  const rule = sync === 'unreadable' ? undefined : ruleIn(namespaceView.namespace);
  const target = rule ? targetOf(workload, rule) : workload;
  const [oldest] = waiting.toSorted((a, b) => (a.createdAt ?? '').localeCompare(b.createdAt ?? ''));
  return {
    kind,
    name,
    own: ownOf(workload).scheduling,
    resolved: target.affinity,
    nodeSelector: target.nodeSelector,
    matchingNodes: nodes ? nodesFor(target, nodes).length : null,
    sync,
    progress,
    held: rollout.held ?? null,
    pods: rollout.pods ?? null,
    pendingPods: waiting.length,
    pending: oldest
      ? {
          name: oldest.name,
          uid: oldest.uid,
          blame: nodes ? blameFor(workload, oldest.demands, nodes) : null,
        }
      : null,
    wayBack: wayBackOf(namespace, readable(namespaceView.namespace?.record), workload) ?? null,
  };
}

export function toNamespaceRow(
  name: string,
  workloads: WatchedWorkload[] | undefined,
  namespaceView: NamespaceView,
): NamespaceRow {
  const hasRule = !isEmptyRule(ruleIn(namespaceView.namespace) ?? NO_RULE);
  const states = workloads?.map((workload) => stateOf(workload, namespaceView));
  return {
    name,
    rule: ruleIn(namespaceView.namespace) ?? null,
    unreadable: namespaceView.namespace?.record === UNREADABLE,
    counts: states
      ? {
          workloads: states.length,
          placed: workloads?.filter((workload) => hasRule || workload.record).length ?? 0,
          outOfSync: states.filter(({ sync }) => isOutOfSync(sync)).length,
          pending: states.filter(({ progress }) => progress === 'pending').length,
          failed: states.filter(({ progress }) => progress === 'failed').length,
        }
      : null,
  };
}
