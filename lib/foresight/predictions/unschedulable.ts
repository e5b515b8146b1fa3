/** Pods that find no node, and why. */
import { uniq } from 'es-toolkit';
import { groupBy } from '@/lib/base/collections';
import { compareNames } from '@/lib/base/text';
import type { Pod } from '@/lib/kube/pod';
import { whyNoNodeFits } from '@/lib/scheduling/no-fit';
import { nodeInfoOf } from '@/lib/scheduling/node-info';
import type { AffectedPod } from '@/lib/foresight/affected-pods';
import type { AutoscalerLimit, UnschedulableWorkload } from '@/lib/foresight/kinds';
import { predict, type Prediction } from '@/lib/foresight/prediction';
import type { InitialState } from '@/lib/foresight/simulation/initial-state';
import type { Simulations } from '@/lib/foresight/simulation/simulate';
import type { SimulationResult, WaitingPod } from '@/lib/foresight/simulation/simulation';
import { subjectKey, workloadOf } from '@/lib/foresight/subjects';
import type { WorkloadView } from '@/lib/foresight/workload-view';

/** `runs` has the pods that wait in each simulation. The workloads that are surest to lack a node come first. */
function unschedulableIn(
  runs: WaitingPod[][],
  view: WorkloadView,
): { entry: UnschedulableWorkload; sample: Pod }[] {
  const tallies = runs.map((waiting) => groupBy(waiting, ({ pod }) => subjectKey(workloadOf(view, pod))));
  return uniq(tallies.flatMap((tally) => [...tally.keys()]))
    .sort(compareNames)
    .flatMap((key) => {
      const counts = tallies.map((tally) => tally.get(key)?.length ?? 0);
      const [fewest, most] = [Math.min(...counts), Math.max(...counts)];
      const [first] = tallies[counts.indexOf(most)]?.get(key) ?? [];
      if (!first) return [];
      const { pod, reason } = first;
      return {
        entry: { workload: workloadOf(view, pod), fewest, most, ...(reason && { reason }) },
        sample: pod,
      };
    })
    .sort((a, b) => b.entry.fewest - a.entry.fewest);
}

/** Where no autoscaler is known to run, the simulations added no node for it. */
function autoscalerLimit(
  { scalable, scheduler, view: { autoscalerRuns } }: InitialState,
  stranded: Pod[],
): AutoscalerLimit | undefined {
  if (autoscalerRuns) return { kind: 'not-enough' };
  const groups = scalable
    .filter((template) => {
      const { host, pods } = template.newNode(0);
      return stranded.some((pod) => scheduler.filterFor(pod).fits(nodeInfoOf(host, pods)));
    })
    .map(({ group }) => group.name);
  return groups.length > 0
    ? { kind: autoscalerRuns === false ? 'not-running' : 'unknown', groups }
    : undefined;
}

export function strandedPrediction(
  initial: InitialState,
  { results, conclusive }: Simulations,
): Prediction | undefined {
  const runs = results.map(({ stranded }) => stranded);
  const found = unschedulableIn(runs, initial.view);
  if (found.length === 0) return undefined;
  const totals = runs.map(({ length }) => length);
  const fewest = conclusive ? Math.min(...totals) : 0;
  const workloads = found.map(({ entry }) => (conclusive ? entry : { ...entry, fewest: 0 }));
  const subjects = workloads.map(({ workload }) => workload);
  const autoscaler = autoscalerLimit(
    initial,
    found.map(({ sample }) => sample),
  );
  return predict('stranded', fewest > 0 ? 'danger' : 'warning', subjects, {
    fewest,
    most: Math.max(...totals),
    workloads,
    ...(autoscaler && { autoscaler }),
  });
}

export function autoscalerPrediction([result]: SimulationResult[]): Prediction | undefined {
  if (!result || result.addedByAutoscaler.size === 0) return undefined;
  const growth = [...result.addedByAutoscaler].map(([{ name }, nodes]) => ({ group: name, nodes }));
  return predict('autoscaler', 'info', [...result.addedByAutoscaler.keys()], { growth });
}

function excludedDaemonSets(affected: AffectedPod[]): UnschedulableWorkload[] {
  const excluded = affected.filter(({ fate }) => fate.kind === 'daemon-excluded');
  return [...groupBy(excluded, ({ workload }) => subjectKey(workload)).values()].flatMap(
    (pods): UnschedulableWorkload[] => {
      const [sample] = pods;
      if (sample?.fate.kind !== 'daemon-excluded') return [];
      const reason = whyNoNodeFits([[{ kind: 'taint', taint: sample.fate.taint }]]);
      return [{ workload: sample.workload, fewest: pods.length, most: pods.length, reason }];
    },
  );
}

export function cannotReturnPrediction(
  affected: AffectedPod[],
  results: SimulationResult[],
  view: WorkloadView,
): Prediction | undefined {
  const runs = results.map(({ cannotReturn }) => cannotReturn);
  const workloads = [
    ...unschedulableIn(runs, view).map(({ entry }) => entry),
    ...excludedDaemonSets(affected),
  ];
  const subjects = workloads.map(({ workload }) => workload);
  return workloads.length > 0 ? predict('cannot-return', 'warning', subjects, { workloads }) : undefined;
}
