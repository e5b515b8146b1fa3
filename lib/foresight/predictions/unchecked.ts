/** What could make the outcome differ, and was not worked out. */
import { intersection, uniq } from 'es-toolkit';
import type { Pod } from '@/lib/kube/pod';
import { workloadsOf, type AffectedPod } from '@/lib/foresight/affected-pods';
import { subjectOfGroup } from '@/lib/foresight/group-changes';
import { notChecked, predict, type NotChecked, type Prediction } from '@/lib/foresight/prediction';
import type { InitialState } from '@/lib/foresight/simulation/initial-state';
import type { NodeTemplate } from '@/lib/foresight/simulation/node-templates';
import type { Simulations } from '@/lib/foresight/simulation/simulate';
import type { Transition } from '@/lib/foresight/transition';

/** Unknown is not calm. Only a figure that is missing from `peak` changes nothing of what will happen. */
export function uncheckedPrediction(what: NotChecked): Prediction {
  return predict('unchecked', what.kind === 'machine-size' ? 'info' : 'warning', what.subjects, { what });
}

function uncheckedConstraints(pods: AffectedPod[], { scheduler }: InitialState): NotChecked[] {
  const constrained = pods.filter(({ pod }) => scheduler.unchecked(pod).length > 0);
  const constraints = uniq(constrained.flatMap(({ pod }) => scheduler.unchecked(pod)));
  return constrained.length > 0
    ? [notChecked('constraints', workloadsOf(constrained), { constraints, pods: constrained.length })]
    : [];
}

function templatesInUse({ sequences }: InitialState): NodeTemplate[] {
  return sequences.flatMap(({ arriving, template }) => (arriving > 0 && template ? template : []));
}

/** The node labels on which it depends where the pod may run. */
function labelsReadFor(pod: Pod, { scheduler: { state } }: InitialState): string[] {
  const { nodeSelector = {}, terms = [], spread = [], podAffinity = [], podAntiAffinity = [] } = pod.demands;
  const volumeTerms = (pod.claims ?? []).flatMap((reference) => {
    const claim = state.storage.claim(pod.namespace, reference);
    return (claim && state.storage.volumeOf(claim)?.terms) ?? [];
  });
  return [
    ...Object.keys(nodeSelector),
    ...[...terms, ...volumeTerms].flat().map(({ key }) => key),
    ...[...spread, ...podAffinity, ...podAntiAffinity].map(({ topologyKey }) => topologyKey),
  ];
}

function uncheckedNewNodes(pods: Pod[], stranded: Pod[], initial: InitialState): NotChecked[] {
  const templates = templatesInUse(initial);
  if (templates.length === 0) return [];
  const [read, missed] = [pods, stranded].map((some) =>
    uniq(some.flatMap((pod) => labelsReadFor(pod, initial))),
  );
  const groupsThat = (test: (template: NodeTemplate) => boolean): NotChecked['subjects'] =>
    templates.filter(test).map(({ group }) => group);
  const unsized = groupsThat(({ sized }) => !sized);
  const unplaced = groupsThat(({ openLabels }) => intersection(openLabels, read ?? []).length > 0);
  const labels = intersection(uniq(templates.flatMap(({ foreignLabels }) => foreignLabels)), missed ?? []);
  const { daemonSets: gap } = initial.view.gaps;
  return [
    ...(unsized.length > 0 ? [notChecked('room-on-new-nodes', unsized, {})] : []),
    ...(unplaced.length > 0 ? [notChecked('zone-of-new-nodes', unplaced, {})] : []),
    ...(labels.length > 0 ? [notChecked('labels-of-new-nodes', [], { labels })] : []),
    ...(gap ? [notChecked('daemon-sets', [], { gap })] : []),
  ];
}

/** `affected` are the pods that will look for a node. With nothing unchecked and none stranded, they all fit. */
export function uncheckedForFit(
  affected: AffectedPod[],
  initial: InitialState,
  { results, coversChoices }: Simulations,
): NotChecked[] {
  if (affected.length === 0) return [];
  if (results.length === 0) return [notChecked('too-many-pods', [], {})];
  const pods = affected.map(({ pod }) => pod);
  const stranded = results.flatMap((result) => result.stranded.map(({ pod }) => pod));
  // For pods that need nothing but room, no choice is worse than the busiest machines.
  const isParticular = ({ pod, certain }: AffectedPod): boolean =>
    !certain && (!!pod.demands.hostPorts || labelsReadFor(pod, initial).length > 0);
  return [
    ...uncheckedConstraints(affected, initial),
    ...uncheckedNewNodes(pods, stranded, initial),
    ...(!coversChoices && affected.some(isParticular) ? [notChecked('choice-of-machines', [], {})] : []),
  ];
}

/** A MachinePool need not have Machines, and then only its provider knows which nodes go. */
export function uncheckedPools({ groupChanges }: Transition): NotChecked[] {
  const pools = groupChanges.filter(
    ({ effect, before }) => before?.group.role === 'pool' && effect?.removed && effect.going.length === 0,
  );
  return pools.length > 0 ? [notChecked('nodes-of-pool', pools.map(subjectOfGroup), {})] : [];
}
