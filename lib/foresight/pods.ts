/** All that a transition does to pods. */
import { count } from '@/lib/text';
import { addedTaints } from './alterations';
import { fitDoubts, strandedDoubts } from './doubts';
import { podsThat } from './phrases';
import { hitWorkloads, lossPredictions, outagePrediction, type HitWorkload } from './losses';
import { comesBack, moversOf, type Mover } from './movers';
import { rehearse } from './outlook';
import { predict, type Foresight, type Prediction } from './prediction';
import type { Outcome } from './rehearsal';
import { autoscalerPrediction, cannotReturnPrediction, strandedPrediction } from './room';
import { stageOf } from './stage';
import { stallPredictions } from './stalls';
import { exitsOf, type Transition } from './transition';
import type { Blind, WorkloadView } from './view';

export type PodOutlook = Pick<Foresight, 'predictions' | 'unchecked'>;

function takesPods(transition: Transition): boolean {
  const taints = [...transition.alterations.values()].flatMap(addedTaints);
  return exitsOf(transition).length > 0 || taints.some(({ effect }) => effect === 'NoExecute');
}

/** A change that takes pods away unseen is a warning. For any other it is a footnote. */
export function unseenPods(transition: Transition, { reason }: Blind, which = 'pods'): PodOutlook {
  if (!takesPods(transition))
    return { predictions: [], unchecked: [`Not checked: the effect on ${which}. ${reason}`] };
  const loss = `the effect on ${which} is not known`;
  const message = `The effect on ${which} is not known: they may be lost, stay Pending or stall a drain. ${reason}`;
  return { predictions: [predict('pods-unknown', 'warning', message, { loss })], unchecked: [] };
}

function fitVerdict(outcomes: Outcome[], doubted: boolean): string {
  if (outcomes.length === 0 || outcomes.some(({ stranded }) => stranded.length > 0)) return '';
  const delayed = outcomes[0]?.delayed.size;
  const wait = delayed ? ` ${podsThat(delayed, 'waits', 'wait')} for a new machine first.` : '';
  return (doubted ? ' There is room, but not all was checked.' : ' All fit.') + wait;
}

function movesPrediction(
  hit: HitWorkload[],
  seekers: Mover[],
  verdict: string,
  partial: boolean,
): Prediction {
  const details = hit.map(({ kind, workload, movers, replicas }) =>
    kind === 'Pod' ? `Pod ${workload}` : `${kind} ${workload}: ${movers.length} of ${count(replicas, 'pod')}`,
  );
  const chosen = seekers.every(({ certain }) => certain);
  const moves = podsThat(seekers.length, 'moves', 'move');
  const lead = partial
    ? `At least ${moves}.`
    : chosen
      ? `${moves}.`
      : `Some of ${count(seekers.length, 'pod')} move.`;
  const subjects = hit.map(({ workload }) => workload);
  return predict('moves', verdict === ' All fit.' ? 'good' : 'info', lead + verdict, { details, subjects });
}

export function podOutlook(transition: Transition, view: WorkloadView): PodOutlook {
  const { gaps } = view;
  const movers = moversOf(transition, view);
  const unseen = gaps.pods
    ? unseenPods(transition, { reason: gaps.pods }, 'other pods')
    : { predictions: [], unchecked: [] };
  if (movers.length === 0) {
    if (gaps.pods) return unseenPods(transition, { reason: gaps.pods });
    const calm = exitsOf(transition).length > 0 ? 'No pod has to move.' : 'No running pod is affected.';
    return { predictions: [predict('moves', 'good', calm)], unchecked: [] };
  }

  const stage = stageOf(transition, view, movers);
  const outcomes = rehearse(stage);
  const going = movers.filter(({ fate }) => fate !== 'barred');
  const seekers = going.filter(({ pod }) => comesBack(pod));
  const hit = hitWorkloads(going, view);
  const doubts = fitDoubts(
    going.length > 0 ? seekers : movers.filter(({ cause }) => !cause),
    stage,
    outcomes,
    view,
  );
  const stranded = strandedPrediction(
    stage,
    outcomes,
    going.every(({ certain }) => certain),
  );
  const cannotReturn = cannotReturnPrediction(movers, outcomes);
  const verdict = gaps.pods ? '' : fitVerdict(outcomes, doubts.length > 0);
  const [deleted, ...losses] = lossPredictions(going);
  const evicts = going.some(({ fate }) => fate === 'evicted');
  const predictions = [
    deleted,
    ...stallPredictions(movers, outcomes),
    stranded,
    ...losses,
    ...unseen.predictions,
    // Where pods are hidden, so may be the replicas that stay.
    gaps.pods ? undefined : outagePrediction(hit),
    cannotReturn,
    autoscalerPrediction(outcomes),
    seekers.length > 0 ? movesPrediction(hit, seekers, verdict, !!gaps.pods) : undefined,
    going.length === 0 && !cannotReturn && !gaps.pods
      ? predict('moves', 'good', 'Running pods stay where they are.')
      : undefined,
  ];
  return {
    predictions: predictions.filter((prediction) => prediction !== undefined),
    unchecked: [
      ...unseen.unchecked,
      ...(evicts && gaps.budgets ? [`Not checked: disruption budgets. ${gaps.budgets}`] : []),
      ...doubts,
      ...(stranded ? strandedDoubts(stage, outcomes) : []),
    ],
  };
}
