/** What will hold up a drain. */
import { uniq, uniqBy } from 'es-toolkit';
import { groupBy } from '@/lib/base/collections';
import type { Budget } from '@/lib/kube/budgets';
import { isFinished, type Pod } from '@/lib/kube/pod';
import { subjectFor, type Subject } from '@/lib/plan/subject';
import { toPlacedPod, type AffectedPod } from '@/lib/foresight/affected-pods';
import type { MissingPod, Stall, StallCause } from '@/lib/foresight/kinds';
import { predict, type Prediction } from '@/lib/foresight/prediction';
import { BudgetLedger } from '@/lib/foresight/simulation/budget-ledger';
import { obstacleToEviction } from '@/lib/foresight/simulation/drain';
import type { InitialState } from '@/lib/foresight/simulation/initial-state';
import type { Simulations } from '@/lib/foresight/simulation/simulate';
import type { SimulationResult, WaitingPod } from '@/lib/foresight/simulation/simulation';
import { isStateful } from '@/lib/foresight/simulation/stateful-sets';
import { drainBehavior } from '@/lib/foresight/drain-behavior';
import { subjectKey, uniqueSubjects, workloadOf } from '@/lib/foresight/subjects';
import type { WorkloadView } from '@/lib/foresight/workload-view';

type HeldPod = SimulationResult['held'][number];

interface Hold {
  pod: Pod;
  cause: StallCause;
  timeoutSeconds?: number;
  /** The index of the simulation that met it. Missing for a node that none has drained. */
  run?: number;
}

const budgetSubject = (budget: Budget): Subject => subjectFor('PodDisruptionBudget', budget);

export function subjectsOfCause(cause: StallCause): Subject[] {
  if ('workload' in cause) return [cause.workload];
  return cause.kind === 'budgets-overlap' ? cause.budgets : [cause.budget];
}

function causeKey({ cause }: Hold): string {
  return [cause.kind, 'ended' in cause && cause.ended, ...subjectsOfCause(cause).map(subjectKey)].join();
}

/** Only a StatefulSet's pod comes back under its name. */
function toMissingPod({ pod, reason }: WaitingPod, view: WorkloadView): MissingPod | undefined {
  return reason && { of: isStateful(pod) ? subjectFor('Pod', pod) : workloadOf(view, pod), reason };
}

function causeOf({ pod, obstacle, missing }: HeldPod, view: WorkloadView): StallCause {
  const workload = workloadOf(view, pod);
  switch (obstacle.kind) {
    case 'awaited':
      return { ...obstacle, kind: 'waits-for-completion', workload, ended: isFinished(pod) };
    case 'returns':
      return { kind: 'pod-returns', workload };
    case 'does-not-stop':
      return { kind: 'pod-does-not-stop', workload, finalizers: pod.deletion?.finalizers ?? [] };
    case 'keeps-volume':
      return { kind: 'volume-stays-attached', workload, skipped: obstacle.skipped };
    case 'overlap':
      return { kind: 'budgets-overlap', budgets: obstacle.budgets.map(budgetSubject) };
    case 'budget': {
      const { allowed, expected, healthy } = obstacle.budget;
      const lacking = missing && toMissingPod(missing, view);
      const common = { budget: budgetSubject(obstacle.budget), ...(lacking && { missing: lacking }) };
      return allowed > 0
        ? { kind: 'budget-runs-out', ...common }
        : { kind: 'budget-allows-none', ...common, expected, unready: Math.max(expected - healthy, 0) };
    }
  }
}

/** On nodes that no simulation has drained, what would refuse the very first eviction. */
function heldElsewhere(
  affected: AffectedPod[],
  initial: InitialState,
  results: SimulationResult[],
): HeldPod[] {
  const played = new Set(results.flatMap(({ exits }) => exits));
  const budgets = new BudgetLedger(initial.budgetsOf);
  return affected.flatMap(({ pod, fate, exit }) => {
    if (fate.kind !== 'evicted' || !exit || played.has(exit)) return [];
    const obstacle = obstacleToEviction(pod, drainBehavior(pod, exit, initial.view), budgets);
    return obstacle ? { pod, exit, obstacle } : [];
  });
}

function stallOf(holds: Hold[], { results, coversChoices, conclusive }: Simulations): Stall {
  const isCertain = (some: Hold[]): boolean => {
    const inEveryRun = results.every((_, index) => some.some(({ run }) => run === index));
    const fromStart = some.some(
      ({ cause }) => cause.kind !== 'budget-runs-out' && cause.kind !== 'pod-returns',
    );
    return inEveryRun && (conclusive || (coversChoices && fromStart));
  };
  // Which pod is held differs from one simulation to the next. The first that met a cause tells of it.
  const causes = [...groupBy(holds, causeKey).values()].flatMap((all) => {
    const [first] = all;
    if (!first) return [];
    const told = all.filter(({ run }) => run === first.run || !isCertain(all));
    const pods = uniqBy(told, ({ pod }) => pod.uid).map(toPlacedPod);
    return { cause: first.cause, certain: isCertain(all), pods };
  });
  return {
    causes,
    nodes: uniq(causes.flatMap(({ pods }) => pods.map(({ node }) => node))),
    certain: isCertain(holds),
  };
}

/** One prediction for the drains without a timeout, and one for each length of timeout. */
export function stallPredictions(
  affected: AffectedPod[],
  initial: InitialState,
  simulations: Simulations,
): Prediction[] {
  const { view } = initial;
  const { results } = simulations;
  const toHold = (held: HeldPod, run?: number): Hold => ({
    pod: held.pod,
    cause: causeOf(held, view),
    timeoutSeconds: held.obstacle.kind === 'keeps-volume' ? undefined : held.exit.timeoutSeconds,
    run,
  });
  const holds = [
    ...results.flatMap(({ held }, run) => held.map((each) => toHold(each, run))),
    ...heldElsewhere(affected, initial, results).map((each) => toHold(each)),
  ];
  return [...groupBy(holds, ({ timeoutSeconds }) => timeoutSeconds)].map(([seconds, alike]) => {
    const stall = stallOf(alike, simulations);
    const subjects = uniqueSubjects(stall.causes.flatMap(({ cause }) => subjectsOfCause(cause)));
    if (!seconds) return predict('stall', stall.certain ? 'danger' : 'warning', subjects, stall);
    const timedOut = results
      .flatMap((each) => each.timedOut)
      .filter(({ exit }) => exit.timeoutSeconds === seconds);
    const workloads = uniqueSubjects([...alike, ...timedOut].map(({ pod }) => workloadOf(view, pod)));
    return predict('drain-timeout', 'danger', subjects, { ...stall, seconds, workloads });
  });
}
