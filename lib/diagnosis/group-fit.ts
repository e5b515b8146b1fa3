/** Whether a pod fits each group, on the nodes that it has or on a new one. Nothing here ranks the groups. */
import { dequal as equal } from 'dequal';
import { oncePer } from '@/lib/base/collections';
import type { Group } from '@/lib/capi/group';
import type { Machine } from '@/lib/capi/machine';
import { membersOf } from '@/lib/capi/members';
import type { NodeSet } from '@/lib/capi/node-roster';
import { nodeMaker } from '@/lib/foresight/new-node';
import { whyItStays } from '@/lib/kube/drain-filters';
import type { Namespace } from '@/lib/kube/namespace';
import type { KubeObject } from '@/lib/kube/object';
import type { Pod } from '@/lib/kube/pod';
import { topologyKeysOf } from '@/lib/kube/storage';
import { ClusterState } from '@/lib/scheduling/cluster-state';
import type { Host, Misfit } from '@/lib/scheduling/fit';
import { whyNoNodeFits, type NoFitReason } from '@/lib/scheduling/no-fit';
import { watchedNodeInfo, type NodeInfo } from '@/lib/scheduling/node-info';
import type { SchedulingPod } from '@/lib/scheduling/pod';
import { Scheduler } from '@/lib/scheduling/scheduler';
import type { StorageObjects } from '@/lib/scheduling/storage';

export type FitReason = (NoFitReason | { kind: 'room-unknown' } | { kind: 'new-node-unknown' }) & {
  /** Sets the reason of a new node apart from that of the nodes that there are. */
  onNewNode?: boolean;
};

export interface GroupFit {
  group: string;
  kind: string;
  nodes: number;
  /** Whether one of its nodes, or a new one, would take the pod; null when that cannot be told. */
  fits: boolean | null;
  room: 'now' | 'new-node' | null;
  /** What keeps the pod out. With `room: 'new-node'`, out of the nodes that there are. */
  reasons: FitReason[];
}

export interface FitInput {
  objects: KubeObject[];
  machines: Machine[];
  /** Missing while they are out of reach. */
  nodes?: NodeSet;
  /** Missing unless the pods of all namespaces are known. */
  podsOn?: (node: string) => Pod[];
  storage: StorageObjects;
  namespaces?: Namespace[];
}

export const schedulerOf = oncePer(
  ({ nodes, podsOn = () => [], storage, namespaces }: FitInput) =>
    new Scheduler(ClusterState.of({ nodes: nodes?.all() ?? [], podsOn, storage, namespaces })),
);

/** A group's nodes as the scheduler sees them. One serves any number of pods. */
export interface CandidateGroup {
  group: Group;
  scheduler: Scheduler;
  present: NodeInfo[];
  next: NodeInfo;
  loadKnown: boolean;
}

const nodesByName = oncePer(({ nodes }: FitInput) => new Map(nodes?.all().map((node) => [node.name, node])));

export function candidateOf(group: Group, input: FitInput, scheduler = schedulerOf(input)): CandidateGroup {
  const { objects, machines, nodes, podsOn, storage } = input;
  const members = membersOf(group, machines, nodes);
  const present = members.flatMap(({ node }) => (node && scheduler.state.nodes.get(node.name)) ?? []);
  const scope = { group, objects };
  const unchanged = {
    name: group.name,
    before: scope,
    after: scope,
    machines: members.flatMap(({ machine }) => machine ?? []),
    deleting: [],
  };
  const maker = nodeMaker(unchanged, scope, nodesByName(input), topologyKeysOf(storage.csiNodes ?? []));
  const stayingPods = present[0] && podsOn?.(present[0].host.name).filter(whyItStays);
  const next = watchedNodeInfo(maker.make(0), stayingPods ?? []);
  return { group, scheduler, present, next, loadKnown: !!podsOn };
}

/** Labels that a node gets from its cloud, which no setting of an empty group predicts. */
const SET_BY_CLOUD = /^(topology\.kubernetes\.io\/.+|node\.kubernetes\.io\/instance-type)$/;

/** Whether the node that is imagined for an empty group fails only for what is not known of it. */
function isGuess(misfit: Misfit, { labels, allocatable }: Host): boolean {
  const isUnknownLabel = ({ key }: { key: string }): boolean => SET_BY_CLOUD.test(key) && !(key in labels);
  if (misfit.kind === 'selector') return isUnknownLabel(misfit);
  if (misfit.kind === 'spread-key') return isUnknownLabel({ key: misfit.topologyKey });
  if (misfit.kind === 'affinity')
    return misfit.unmet.some((term) => term.length > 0 && term.every(isUnknownLabel));
  return misfit.kind === 'resource' && allocatable.cpu === Infinity;
}

export function newNodeVerdict(
  { scheduler, present, next }: CandidateGroup,
  pod: SchedulingPod,
): { fits: boolean | null; reason?: FitReason } {
  const misfits = scheduler.filterFor(pod).misfits(next);
  const unsized = Object.keys(pod.demands.requests).some((name) => next.host.allocatable[name] === Infinity);
  if (misfits.length === 0 && !unsized) return { fits: true };
  const certain = present.length > 0 ? misfits : misfits.filter((misfit) => !isGuess(misfit, next.host));
  if (certain.length > 0) return { fits: false, reason: whyNoNodeFits([certain]) };
  return { fits: null, reason: { kind: 'new-node-unknown' } };
}

export function fitIn(candidate: CandidateGroup, pod: SchedulingPod): GroupFit {
  const { group, scheduler, present, loadKnown } = candidate;
  const verdict = (fits: GroupFit['fits'], room: GroupFit['room'], reasons: FitReason[]): GroupFit => ({
    group: group.name,
    kind: group.kind,
    nodes: present.length,
    fits,
    room,
    reasons,
  });
  const byNode = present.map(scheduler.filterFor(pod).misfits);
  if (byNode.some((misfits) => misfits.length === 0))
    return loadKnown ? verdict(true, 'now', []) : verdict(null, null, [{ kind: 'room-unknown' }]);

  const now = present.length > 0 ? [whyNoNodeFits(byNode)] : [];
  const { fits, reason } = newNodeVerdict(candidate, pod);
  if (!reason) return verdict(true, 'new-node', now);
  if (fits === null) return verdict(null, null, [...now, reason]);
  const differs = now.some((each) => !equal(each, reason));
  return verdict(false, null, differs ? [...now, { ...reason, onNewNode: true }] : [reason]);
}
