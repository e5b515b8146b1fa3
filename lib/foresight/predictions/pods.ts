/** All that a transition does to pods. */
import { compact, uniqBy } from 'es-toolkit';
import type { Steps } from '@/lib/base/steps';
import type { Filter } from '@/lib/scheduling/filters/filter';
import {
  affectedPodsOf,
  allCertain,
  isRescheduled,
  isRunning,
  leavesNode,
  type AffectedPod,
} from '@/lib/foresight/affected-pods';
import type { PodFit, UnknownPods } from '@/lib/foresight/kinds';
import { addedTaints } from '@/lib/foresight/node-changes';
import { pictureOf } from '@/lib/foresight/picture';
import {
  notChecked,
  predict,
  type NotChecked,
  type PartialForesight,
  type Prediction,
} from '@/lib/foresight/prediction';
import { initialStateOf } from '@/lib/foresight/simulation/initial-state';
import { simulate } from '@/lib/foresight/simulation/simulate';
import type { SimulationResult } from '@/lib/foresight/simulation/simulation';
import { exitsOf, type Transition } from '@/lib/foresight/transition';
import type { UnknownWorkloads, WorkloadView } from '@/lib/foresight/workload-view';
import { destinationsPrediction } from './destinations';
import { deletedPrediction, localDataPrediction, notRecreatedPrediction } from './losses';
import { preemptedPrediction, victimsOf } from './preemption';
import { stallPredictions } from './stalls';
import { uncheckedForFit } from './unchecked';
import { autoscalerPrediction, cannotReturnPrediction, strandedPrediction } from './unschedulable';
import {
  affectedWorkloads,
  outageAfterMovesPrediction,
  outagePrediction,
  type AffectedWorkload,
} from './workloads';

function takesPodsAway(transition: Transition): boolean {
  const taints = [...transition.nodeChanges.values()].flatMap(addedTaints);
  return exitsOf(transition).length > 0 || taints.some(({ effect }) => effect === 'NoExecute');
}

/** A change that takes away pods that cannot be seen needs a consent. For any other it is only not checked. */
function foreseeUnknownPods(transition: Transition, unknown: UnknownPods): PartialForesight {
  return takesPodsAway(transition)
    ? { predictions: [predict('pods-unknown', 'warning', [], unknown)], unchecked: [] }
    : { predictions: [], unchecked: [notChecked('pods', [], unknown)] };
}

function fitOf(results: SimulationResult[], unchecked: NotChecked[], { gaps }: WorkloadView): PodFit {
  const [first] = results;
  const lacksRoom = results.some(({ stranded, preempted }) => stranded.length + preempted.length > 0);
  if (!first || gaps.pods || lacksRoom || unchecked.length > 0) return { kind: 'unknown' };
  return { kind: 'all-fit', waiting: first.delayed };
}

function movesPrediction(
  workloads: AffectedWorkload[],
  rescheduled: AffectedPod[],
  fit: PodFit,
  { gaps }: WorkloadView,
): Prediction {
  const severity = fit.kind === 'all-fit' && fit.waiting === 0 ? 'good' : 'info';
  const subjects = workloads.map(({ workload }) => workload);
  const boundOfKnown = allCertain(rescheduled) ? 'exact' : 'at-most';
  return predict('moves', severity, subjects, {
    pods: rescheduled.length,
    bound: gaps.pods ? 'at-least' : boundOfKnown,
    fit,
    workloads: workloads.map(({ workload, leaving, replicas }) => ({
      workload,
      pods: leaving.length,
      replicas,
    })),
  });
}

function* foreseeAffectedPods(
  transition: Transition,
  view: WorkloadView,
  affected: AffectedPod[],
  filters?: readonly Filter[],
): Steps<PartialForesight> {
  const { gaps } = view;
  const initial = initialStateOf(transition, view, affected, filters);
  yield;
  const simulations = yield* simulate(initial);
  const { results } = simulations;
  const leaving = affected.filter(leavesNode);
  const rescheduled = leaving.filter(({ pod }) => isRescheduled(pod));
  const needingNodes =
    leaving.length > 0 ? rescheduled : affected.filter(({ fate }) => fate.kind === 'excluded');
  const workloads = yield* affectedWorkloads(leaving, view);
  const victims = victimsOf(simulations, view);
  const lost = uniqBy([...leaving, ...victims], ({ pod }) => pod.uid);

  const hidden = gaps.pods && foreseeUnknownPods(transition, { which: 'others', gap: gaps.pods });
  const unchecked = uncheckedForFit(needingNodes, initial, simulations);
  const cannotReturn = cannotReturnPrediction(affected, results, view);
  const evicts = leaving.some(({ fate }) => fate.kind === 'evicted');
  // It shows the trouble that the review warns of, if any simulation has met that.
  const shown = results.find(({ stranded }) => stranded.length > 0) ?? results[0];
  return {
    picture: shown && pictureOf(initial, shown, rescheduled),
    predictions: compact([
      deletedPrediction(leaving),
      ...stallPredictions(affected, initial, simulations),
      strandedPrediction(initial, simulations),
      notRecreatedPrediction(lost),
      localDataPrediction(lost),
      preemptedPrediction(victims, simulations),
      ...(hidden?.predictions ?? []),
      // Where pods are hidden, so may be the replicas that stay.
      !hidden && outagePrediction(workloads),
      !hidden && outageAfterMovesPrediction(workloads, view),
      cannotReturn,
      autoscalerPrediction(results),
      rescheduled.length > 0 &&
        movesPrediction(workloads, rescheduled, fitOf(results, unchecked, view), view),
      destinationsPrediction(transition, results),
      leaving.length === 0 && !cannotReturn && !hidden && noPodMoves(transition, affected),
    ]),
    unchecked: [
      ...(hidden?.unchecked ?? []),
      ...(evicts && gaps.budgets ? [notChecked('budgets', [], { gap: gaps.budgets })] : []),
      ...(gaps.drainRules && leaving.some(({ exit }) => exit?.how === 'drain-and-delete')
        ? [notChecked('drain-rules', [], { gap: gaps.drainRules })]
        : []),
      ...unchecked,
    ],
  };
}

/** A deletion can wait even for a pod that has finished or is stopping already, and for a volume of one that stays. */
function mayWait(transition: Transition, view: WorkloadView): boolean {
  return exitsOf(transition).some(({ node }) =>
    view.podsOn(node).some((pod) => !isRunning(pod) || pod.claims),
  );
}

function noPodMoves(transition: Transition, affected: AffectedPod[]): Prediction {
  if (affected.length > 0) return predict('moves/pods-stay', 'good', [], {});
  return predict(
    exitsOf(transition).length > 0 ? 'moves/empty-nodes' : 'moves/none-affected',
    'good',
    [],
    {},
  );
}

export function* foreseePods(
  transition: Transition,
  view: WorkloadView | UnknownWorkloads,
  filters?: readonly Filter[],
): Steps<PartialForesight> {
  if ('gap' in view) return foreseeUnknownPods(transition, { which: 'all', gap: view.gap });
  const affected = affectedPodsOf(transition, view);
  if (affected.length > 0 || mayWait(transition, view))
    return yield* foreseeAffectedPods(transition, view, affected, filters);
  if (view.gaps.pods) return foreseeUnknownPods(transition, { which: 'all', gap: view.gaps.pods });
  return { predictions: [noPodMoves(transition, affected)], unchecked: [] };
}
