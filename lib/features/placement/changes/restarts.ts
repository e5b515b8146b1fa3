/** Whether the pods of the workloads that restart find nodes, by all of the scheduler's rules. */
import { minBy } from 'es-toolkit';
import { stringAt, valueAt } from '@/lib/base/path';
import { placed } from '@/lib/features/placement/place';
import { rolloutOf, runsPod } from '@/lib/features/placement/progress';
import { podSpecPath } from '@/lib/features/placement/workload';
import { templateDemands } from '@/lib/kube/demands';
import { scaled, type IntOrPercent } from '@/lib/kube/int-or-percent';
import type { KubeObject } from '@/lib/kube/object';
import { isFinished, type Pod } from '@/lib/kube/pod';
import { warning, type Finding } from '@/lib/plan/finding';
import { objectSubject } from '@/lib/plan/subject';
import { whyNoNodeFits } from '@/lib/scheduling/no-fit';
import { replacementOf, type SchedulingPod } from '@/lib/scheduling/pod';
import { preempt } from '@/lib/scheduling/preemption';
import type { Scheduler } from '@/lib/scheduling/scheduler';
import type { Scheduling, WorkloadUpdate } from './namespace-state';

const NODES_TO_COMPARE = 12;

/** How many old pods stop before the first new one needs a node. */
function stoppedFirst(object: KubeObject, replicas: number): number {
  if (object.kind !== 'Deployment') return 1;
  if (stringAt(object, ['spec', 'strategy', 'type']) === 'Recreate') return replicas;
  const limit = valueAt(object, ['spec', 'strategy', 'rollingUpdate', 'maxUnavailable']) ?? '25%';
  return scaled(limit as IntOrPercent, replicas, 'down');
}

function successorOf(pod: Pod, { object, target }: WorkloadUpdate): SchedulingPod {
  const spec = valueAt(placed(object, target), podSpecPath(object));
  const { nodeSelector, terms, tolerations } = templateDemands(spec);
  // The pod has what admission adds to a template, such as its priority and a sidecar's requests.
  const kept =
    pod.demands.tolerations?.filter(({ tolerationSeconds }) => tolerationSeconds !== undefined) ?? [];
  const demands = { ...pod.demands, nodeSelector, terms, tolerations: [...(tolerations ?? []), ...kept] };
  return { ...replacementOf(pod), demands };
}

function restart(update: WorkloadUpdate, pods: Pod[], scheduler: Scheduler): Finding | undefined {
  const { state } = scheduler;
  const old = pods.values();
  const stopOne = (): void => {
    const { value: pod } = old.next();
    if (pod?.node) state.removePod(pod, pod.node);
  };
  for (let left = stoppedFirst(update.object, pods.length); left > 0; left--) stopOne();
  for (const [restarted, pod] of pods.entries()) {
    const successor = successorOf(pod, update);
    const nodes = scheduler.feasibleNodes(successor, NODES_TO_COMPARE);
    const node = minBy(nodes, (each) => (each.load().requested.cpu ?? 0) / (each.host.allocatable.cpu ?? 1));
    if (!node) {
      const reason = whyNoNodeFits([...scheduler.verdict(successor).misfits.values()]);
      const params = { restarted, pods: pods.length, reason, preempts: !!preempt(successor, scheduler) };
      return warning('no-fit/workload', [objectSubject(update.object)], params);
    }
    state.addPod(successor, node.host.name);
    stopOne();
  }
  return undefined;
}

/** The workloads take their turns on one cluster, so that together they cannot count on the same room. */
export function restartWarnings(updates: WorkloadUpdate[], { scheduler, pods }: Scheduling): Finding[] {
  const fork = scheduler.fork();
  return updates.flatMap((update) => {
    const rollout = rolloutOf(update.object);
    if (rollout.held || update.workload.kind === 'DaemonSet') return [];
    const own = pods.filter(
      (pod) => pod.node && !pod.deleting && !isFinished(pod) && runsPod(update.workload, rollout, pod),
    );
    return restart(update, own, fork) ?? [];
  });
}
