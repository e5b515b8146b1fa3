/** Why the autoscaler adds no node to a group. */
import { ANNOTATION } from '@/lib/capi/api';
import type { Group } from '@/lib/capi/group';
import { autoscalingOf, desiredOf } from '@/lib/capi/settings/scaling';
import { groupBy } from '@/lib/collections';
import { refOf } from '@/lib/kube/object';
import { awaitsNode, type Pod } from '@/lib/kube/pod';
import { count } from '@/lib/text';
import type { Backoff } from './autoscaler-status';
import { gist, PATIENCE, type Evidence, type Observation } from './diagnosis';
import type { Facts } from './facts';
import { podRef } from './finalizers';
import { candidateOf, fitIn } from './group-fit';

const NAMED_PODS = 3;

export function backoffOf({ object }: Group, { backoffs }: Facts): Backoff | undefined {
  const id = object && [object.kind, object.metadata.namespace, object.metadata.name].join('/');
  return backoffs.find(({ group }) => group === id);
}

/** `undefined` for a group that the autoscaler does not own. */
export function headroomOf(group: Group): number | undefined {
  const [max, desired] = [autoscalingOf(group)?.max, desiredOf(group)];
  return max && desired !== null ? max - desired : undefined;
}

function backingOff({ group, since, error, on, source }: Backoff): Observation {
  return {
    cause: 'autoscaler-backoff',
    summary: `The autoscaler is backing off after a failed scale-up${error ? `: ${gist(error)}` : ''}`,
    since,
    severity: 'warning',
    blocks: false,
    evidence: [
      { on, object: source, lines: [`${group}: scale-up is in Backoff`, ...(error ? [error] : [])] },
    ],
    nextStep:
      'Remove what made the last machine fail. The autoscaler tries again by itself, and other groups meanwhile.',
  };
}

/** The waiting pods that one more node of this group would take, and that no other group can grow for. */
function podsThatNeed(group: Group, facts: Facts): Pod[] {
  const waiting = facts.podsOn?.('').filter(awaitsNode) ?? [];
  if (!facts.nodes || waiting.length === 0) return [];
  const cluster = { ...facts, nodes: facts.nodes };
  const own = candidateOf(group, cluster);
  const others = facts.groups
    .filter((other) => (headroomOf(other) ?? 0) > 0 && !backoffOf(other, cluster))
    .map((other) => candidateOf(other, cluster));
  const needs = ({ demands }: Pod): boolean =>
    fitIn(own, demands).room === 'new-node' && !others.some((other) => fitIn(other, demands).fits);
  // The pods of one controller ask alike, and there may be thousands.
  const siblings = groupBy(waiting, ({ owner, uid }) => owner?.uid ?? uid);
  return [...siblings.values()].filter(([first]) => first && needs(first)).flat();
}

function atMaximum(group: Group, facts: Facts): Observation | undefined {
  const { object } = group;
  const pods = podsThatNeed(group, facts).sort((a, b) =>
    (a.createdAt ?? '').localeCompare(b.createdAt ?? ''),
  );
  if (!object || pods.length === 0) return undefined;
  const max = autoscalingOf(group)?.max ?? 0;
  const lines = [`Annotation ${ANNOTATION.autoscalerMax}: ${max}`, `spec.replicas: ${desiredOf(group)}`];
  return {
    cause: 'autoscaler-maximum',
    summary: `The autoscaler is at its maximum of ${count(max, 'node')}, with ${count(pods.length, 'pod')} waiting for another`,
    since: pods[0]?.createdAt,
    patienceMs: PATIENCE.moment,
    severity: 'warning',
    blocks: false,
    evidence: [
      { on: 'management', object: refOf(object), lines },
      ...pods.slice(0, NAMED_PODS).map((pod): Evidence => ({
        on: 'workload',
        object: podRef(pod),
        lines: ['Pending. No node of this group has room for it, and a new one would.'],
      })),
    ],
    nextStep: 'Raise the maximum in Group Configuration, or make the pods ask for less.',
  };
}

/** While nodes are still on their way, it is they that the pods wait for. */
export function observeAutoscaler(group: Group, facts: Facts, growing: boolean): Observation | undefined {
  const headroom = headroomOf(group);
  if (headroom === undefined) return undefined;
  const backoff = backoffOf(group, facts);
  if (backoff) return backingOff(backoff);
  return headroom <= 0 && !growing ? atMaximum(group, facts) : undefined;
}
