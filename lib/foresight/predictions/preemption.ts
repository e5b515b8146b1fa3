/** Pods that have to make way for others of a higher priority. */
import { workloadOf } from '@/lib/foresight/subjects';
import { countBy, uniqBy } from 'es-toolkit';
import { toPlacedPod, workloadsOf, type AffectedPod } from '@/lib/foresight/affected-pods';
import { predict, type Prediction } from '@/lib/foresight/prediction';
import type { Simulations } from '@/lib/foresight/simulation/simulate';
import type { WorkloadView } from '@/lib/foresight/workload-view';

/** Those of any simulation. A victim is certain only if it was one in all of them. */
export function victimsOf({ results, conclusive }: Simulations, view: WorkloadView): AffectedPod[] {
  const all = results.flatMap(({ preempted }) => preempted);
  const times = countBy(all, ({ victim }) => victim.uid);
  return uniqBy(all, ({ victim }) => victim.uid).map(({ victim, by }) => ({
    pod: victim,
    workload: workloadOf(view, victim),
    fate: { kind: 'preempted', by: workloadOf(view, by) },
    certain: conclusive && times[victim.uid] === results.length,
    budgets: [],
  }));
}

export function preemptedPrediction(
  victims: AffectedPod[],
  { results, conclusive }: Simulations,
): Prediction | undefined {
  if (victims.length === 0) return undefined;
  const totals = results.map(({ preempted }) => preempted.length);
  return predict('preempted', 'warning', workloadsOf(victims), {
    fewest: conclusive ? Math.min(...totals) : 0,
    most: Math.max(...totals),
    pods: victims.flatMap(({ pod, fate }) =>
      fate.kind === 'preempted' ? { ...toPlacedPod({ pod }), by: fate.by } : [],
    ),
    certain: victims.every(({ certain }) => certain),
  });
}
