/** Why a pod gets no node, or does not go. */
import { findGroup } from '@/lib/capi/group';
import { DEFAULTS } from '@/lib/capi/settings/values';
import { COSTS } from '@/lib/changes/remedy/costs';
import type { Node } from '@/lib/kube/node';
import { awaitsNode, type Pod } from '@/lib/kube/pod';
import { misfitsOf } from '@/lib/scheduling/fit';
import { describeClosest } from '@/lib/scheduling/reasons';
import { nameList } from '@/lib/text';
import { backoffOf, headroomOf } from './autoscaler';
import { conclude, type Diagnosis, type Observation } from './diagnosis';
import type { Facts } from './facts';
import { finalizerEvidence, heldFinalizers } from './finalizers';
import { fitByGroup, seatOf, type GroupFit } from './group-fit';
import { nodeDown, readyConditionOf } from './node-down';
import { deletePod } from './remedies';
import { unknownCause } from './unknown';

function stepTowardsRoom(fits: GroupFit[], facts: Facts): string {
  const groups = fits.flatMap(({ group: name, kind, room }) =>
    room === 'new-node' ? (findGroup(facts.groups, { name, kind }) ?? []) : [],
  );
  const growing = groups.find((group) => (headroomOf(group) ?? 0) > 0 && !backoffOf(group, facts));
  if (growing) return `A new node of ${growing.name} would take it, and the autoscaler may add one.`;
  const steps = groups.map((group) => {
    if (headroomOf(group) === undefined) return `Add a node to ${group.name}.`;
    return backoffOf(group, facts)
      ? `The autoscaler is backing off from ${group.name}: see why on its card.`
      : `The autoscaler is at its maximum for ${group.name}: raise it.`;
  });
  return steps.join(' ') || 'Change what the pod asks for, or give a group what it needs.';
}

function unscheduled(pod: Pod, facts: Facts): Observation | undefined {
  const { nodes, podsOn } = facts;
  if (!nodes || !podsOn) return undefined;
  const seats = nodes.all().map((node) => seatOf(node, podsOn(node.name)));
  const byNode = seats.map(({ host, load }) => misfitsOf(pod.demands, host, load));
  const common = { since: pod.createdAt, blocks: false };
  if (byNode.some((misfits) => misfits.length === 0)) {
    const { unchecked } = pod.demands;
    const gaps = unchecked ? [`Nodedeck does not check ${nameList(unchecked)}, which this pod has.`] : [];
    return { ...common, ...unknownCause('It has no node although one has room for it', [], gaps) };
  }
  return {
    ...common,
    cause: 'unschedulable',
    summary: `No node takes it: it ${describeClosest(byNode)}`,
    severity: 'warning',
    evidence: [],
    nextStep: stepTowardsRoom(fitByGroup(facts.groups, { ...facts, nodes }, pod.demands), facts),
  };
}

function onDeadNode(pod: Pod, node: Node | undefined): Observation | undefined {
  if (!node || node.ready) return undefined;
  const found = nodeDown(node.name, readyConditionOf(node), node);
  return pod.deleting ? { ...found, summary: `Its end cannot be confirmed. ${found.summary}` } : found;
}

function heldByFinalizers(pod: Pod, now: number): Observation | undefined {
  const finalizers = heldFinalizers(pod, now);
  if (finalizers.length === 0) return undefined;
  return {
    cause: 'finalizer',
    summary: `Its deletion is held by finalizer${finalizers.length > 1 ? 's' : ''} ${nameList(finalizers)}`,
    since: pod.deletion?.dueAt,
    severity: 'warning',
    blocks: false,
    evidence: finalizerEvidence(pod, finalizers),
    nextStep: 'Check the controller that owns the finalizer. It removes it once its clean-up is done.',
    remedies: [deletePod(pod, pod.node, COSTS.removeFinalizers)],
  };
}

/** What its containers do wrong is not a matter of nodes, and is left to the pod's own status. */
export function diagnosePod(pod: Pod, facts: Facts): Diagnosis[] {
  const { nodes, now } = facts;
  const found = awaitsNode(pod)
    ? [unscheduled(pod, facts)]
    : [onDeadNode(pod, pod.node ? nodes?.named(pod.node) : undefined), heldByFinalizers(pod, now)];
  const deadlineMs = DEFAULTS.progressDeadlineSeconds * 1000;
  const setting = { subject: `${pod.namespace}/${pod.name}`, group: null, deadlineMs, now };
  return found.flatMap((observation) => (observation ? conclude(observation, setting) : []));
}
