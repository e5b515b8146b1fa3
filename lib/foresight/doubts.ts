/** What stands between "there is room" and "all fit". */
import { distinct } from '@/lib/collections';
import { count, nameList } from '@/lib/text';
import { few } from './phrases';
import type { Mover } from './movers';
import type { Outcome } from './rehearsal';
import type { Stage } from './stage';
import type { WorkloadView } from './view';

function uncheckedDemands(seekers: Mover[], view: WorkloadView): string[] {
  const particular = seekers.filter(({ pod }) => pod.demands.unchecked);
  if (particular.length > 0) {
    const what = nameList(distinct(particular.flatMap(({ pod }) => pod.demands.unchecked ?? [])), 7);
    const who = few(distinct(particular.map(({ workload }) => workload)));
    return [`Not checked: ${what}, for ${count(particular.length, 'pod')} of ${who}.`];
  }
  const repelling = distinct(seekers.map(({ pod }) => pod.namespace)).filter((namespace) =>
    view.podsIn(namespace).some(({ demands }) => demands.unchecked?.includes('pod anti-affinity')),
  );
  return repelling.length > 0 ? [`Not checked: the anti-affinity of other pods in ${few(repelling)}.`] : [];
}

function guessedNodes({ lanes }: Stage, view: WorkloadView): string[] {
  const sources = lanes.flatMap(({ arriving, source }) => (arriving > 0 && source ? source : []));
  const guessed = sources.filter(({ sized }) => !sized).map(({ group }) => group);
  return [
    ...(guessed.length > 0
      ? [`Not checked: how much room the new nodes of ${few(guessed)} really have. It is an estimate.`]
      : []),
    ...(sources.length > 0 && view.gaps.daemons
      ? [`Not checked: the room that DaemonSets take on new nodes. ${view.gaps.daemons}`]
      : []),
  ];
}

/** `seekers` are the pods that will look for a node. With no doubt and none stranded, they all fit. */
export function fitDoubts(seekers: Mover[], stage: Stage, outcomes: Outcome[], view: WorkloadView): string[] {
  if (seekers.length === 0) return [];
  if (outcomes.length === 0)
    return ['Not checked: whether the pods fit. There are too many different ones to work it out.'];
  const chosen = seekers.every(({ certain }) => certain);
  return [
    ...uncheckedDemands(seekers, view),
    ...guessedNodes(stage, view),
    ...(chosen ? [] : ['Not checked: every choice of machines. The fit holds for losing the fullest.']),
  ];
}

/** What could yet give a stranded pod a node. */
export function strandedDoubts({ lanes }: Stage, [outcome]: Outcome[]): string[] {
  const wanted = new Set(
    outcome?.stranded.flatMap(({ pod: { demands } }) => [
      ...Object.keys(demands.nodeSelector ?? {}),
      ...(demands.terms ?? []).flat().map(({ key }) => key),
    ]),
  );
  const foreign = distinct(
    lanes.flatMap(({ arriving, source }) => (arriving > 0 && source?.foreignLabels) || []),
  );
  const missed = foreign.filter((key) => wanted.has(key));
  return [
    ...(missed.length > 0
      ? [`Not checked: whether anything puts ${few(missed)} on new nodes. Their group does not.`]
      : []),
    'Not checked: preemption, by which a Pending pod can push out one of lower priority.',
  ];
}
