/** What the pods that leave their nodes mean for their workloads. */
import { ascending } from 'd3-array';
import { uniq } from 'es-toolkit';
import { groupBy } from '@/lib/base/collections';
import type { Steps } from '@/lib/base/steps';
import type { Pod } from '@/lib/kube/pod';
import { qualifiedName, type Subject } from '@/lib/plan/subject';
import { allCertain, isRunning, type AffectedPod } from '@/lib/foresight/affected-pods';
import { predict, type Prediction } from '@/lib/foresight/prediction';
import { subjectKey, workloadOf } from '@/lib/foresight/subjects';
import { IMMEDIATE_BATCH } from '@/lib/foresight/transition';
import type { WorkloadView } from '@/lib/foresight/workload-view';

export interface AffectedWorkload {
  workload: Subject;
  leaving: AffectedPod[];
  replicas: number;
}

/** By workload. Its name is worked out once for each controller, since there may be 150,000 pods. */
function countReplicas(pods: Pod[], view: WorkloadView, counts: Map<string, number>): void {
  const running = pods.filter((pod) => pod.node && isRunning(pod));
  for (const siblings of groupBy(running, ({ owner, uid }) => owner?.uid ?? uid).values()) {
    const key = siblings[0] ? subjectKey(workloadOf(view, siblings[0])) : '';
    counts.set(key, (counts.get(key) ?? 0) + siblings.length);
  }
}

/** Those that lose the most pods come first, and then by name, so that a review reads the same each time. */
export function* affectedWorkloads(leaving: AffectedPod[], view: WorkloadView): Steps<AffectedWorkload[]> {
  const replicas = new Map<string, number>();
  for (const namespace of uniq(leaving.map(({ pod }) => pod.namespace)))
    yield countReplicas(view.podsIn(namespace), view, replicas);
  return [...groupBy(leaving, ({ workload }) => subjectKey(workload))]
    .flatMap(([key, pods]) =>
      pods[0] ? { workload: pods[0].workload, leaving: pods, replicas: replicas.get(key) ?? 0 } : [],
    )
    .sort(
      (a, b) =>
        b.leaving.length - a.leaving.length ||
        ascending(qualifiedName(a.workload), qualifiedName(b.workload)),
    );
}

/** A job only starts again, and a pod without a controller and a DaemonSet have their own warnings. */
const NOT_SERVING = ['Pod', 'Job', 'CronJob', 'DaemonSet'];

/** Whether every replica leaves, with no budget to keep one running. */
function isUnprotected({ workload, leaving, replicas }: AffectedWorkload): boolean {
  return (
    !NOT_SERVING.includes(workload.kind) &&
    leaving.length >= replicas &&
    leaving.some(({ pod }) => pod.ready) &&
    !leaving.some(
      ({ fate, budgets }) => fate.kind === 'evicted' && budgets.some(({ required }) => required > 0),
    )
  );
}

function losesEveryReplica(affected: AffectedWorkload): boolean {
  const batches = affected.leaving.map(({ exit, certain }) =>
    certain ? (exit?.batch ?? IMMEDIATE_BATCH) : exit?.node,
  );
  return isUnprotected(affected) && uniq(batches).length === 1;
}

export function outageAfterMovesPrediction(
  affected: AffectedWorkload[],
  { movedEarlier }: WorkloadView,
): Prediction | undefined {
  const subjects = affected
    .filter((each) => movedEarlier?.has(subjectKey(each.workload)))
    .filter((each) => isUnprotected({ ...each, replicas: 0 }) && !losesEveryReplica(each))
    .map(({ workload }) => workload);
  return subjects.length > 0 ? predict('outage/after-moves', 'warning', subjects, {}) : undefined;
}

export function outagePrediction(affected: AffectedWorkload[]): Prediction | undefined {
  const down = affected.filter(losesEveryReplica);
  if (down.length === 0) return undefined;
  const subjects = down.map(({ workload }) => workload);
  return predict('outage', 'warning', subjects, {
    workloads: down.map(({ workload, replicas }) => ({ workload, replicas })),
    certain: down.every(({ leaving }) => allCertain(leaving)),
  });
}
