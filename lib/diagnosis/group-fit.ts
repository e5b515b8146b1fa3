/** Whether a pod fits each group, on the nodes that it has or on a new one. Nothing here ranks the groups. */
import type { Group } from '@/lib/capi/group';
import type { Machine } from '@/lib/capi/machine';
import { membersOf, type NodeLookup } from '@/lib/capi/members';
import { whyItStays } from '@/lib/drain/filters';
import { nodeMaker } from '@/lib/foresight/new-node';
import type { Node } from '@/lib/kube/node';
import type { KubeObject } from '@/lib/kube/object';
import { isFinished, type Pod } from '@/lib/kube/pod';
import type { Demands } from '@/lib/scheduling/demands';
import { misfitsOf, type Host, type Misfit } from '@/lib/scheduling/fit';
import { loadOf, type Load } from '@/lib/scheduling/load';
import { describeClosest } from '@/lib/scheduling/reasons';
import { capitalise } from '@/lib/text';

export interface GroupFit {
  group: string;
  kind: string;
  nodes: number;
  /** Whether one of its nodes, or a new one, would take the pod; null when that cannot be told. */
  fits: boolean | null;
  room: 'now' | 'new-node' | null;
  /** What keeps the pod out. With `room: 'new-node'`, out of the nodes that there are. */
  reasons: string[];
}

export interface Surroundings {
  objects: KubeObject[];
  machines: Machine[];
  nodes: NodeLookup;
  /** Missing unless the pods of all namespaces are known. */
  podsOn?: (node: string) => Pod[];
}

export interface Seat {
  host: Host;
  load: Load;
}

/** A group's nodes as the scheduler sees them. One serves any number of pods. */
export interface Candidate {
  group: Group;
  present: Seat[];
  next: Seat;
  loadKnown: boolean;
}

export function seatOf(host: Host, pods: Pod[]): Seat {
  return { host, load: loadOf(pods.filter((pod) => !isFinished(pod)).map(({ demands }) => demands)) };
}

export function candidateOf(group: Group, { objects, machines, nodes, podsOn }: Surroundings): Candidate {
  const members = membersOf(group, machines, nodes);
  const own = members.flatMap(({ node }) => node ?? []);
  const scope = { group, objects };
  const unchanged = {
    name: group.name,
    before: scope,
    after: scope,
    machines: members.flatMap(({ machine }) => machine ?? []),
    deleting: [],
  };
  const maker = nodeMaker(unchanged, scope, new Map(own.map((node) => [node.name, node])));
  const podsOf = (node: Node | undefined): Pod[] => (node && podsOn?.(node.name)) ?? [];
  const residents = podsOf(own[0]).filter(whyItStays);
  return {
    group,
    present: own.map((node) => seatOf(node, podsOf(node))),
    next: seatOf(maker.make(0), residents),
    loadKnown: !!podsOn,
  };
}

/** Labels that a node gets from its cloud, which no setting of an empty group foretells. */
const SET_BY_CLOUD = /^(topology\.kubernetes\.io\/.+|node\.kubernetes\.io\/instance-type)$/;

/** Whether the node that is imagined for an empty group fails only for what is not known of it. */
function isGuess(misfit: Misfit, { labels, allocatable }: Host): boolean {
  const untold = ({ key }: { key: string }): boolean => SET_BY_CLOUD.test(key) && !(key in labels);
  if (misfit.kind === 'selector') return untold(misfit);
  if (misfit.kind === 'affinity') return misfit.unmet.some((term) => term.length > 0 && term.every(untold));
  return misfit.kind === 'resource' && allocatable.cpu === Infinity;
}

export function newNodeVerdict(
  { present, next }: Candidate,
  demands: Demands,
): { fits: boolean | null; reason: string } {
  const misfits = misfitsOf(demands, next.host, next.load);
  const unsized = Object.keys(demands.requests).some((name) => next.host.allocatable[name] === Infinity);
  if (misfits.length === 0 && !unsized) return { fits: true, reason: '' };
  const certain = present.length > 0 ? misfits : misfits.filter((misfit) => !isGuess(misfit, next.host));
  if (certain.length > 0) return { fits: false, reason: describeClosest([certain]) };
  return { fits: null, reason: 'too little is known of the size and labels of a new node' };
}

export function fitIn(candidate: Candidate, demands: Demands): GroupFit {
  const { group, present, loadKnown } = candidate;
  const verdict = (fits: GroupFit['fits'], room: GroupFit['room'], reasons: string[]): GroupFit => ({
    group: group.name,
    kind: group.kind,
    nodes: present.length,
    fits,
    room,
    reasons: reasons.map(capitalise),
  });
  const byNode = present.map(({ host, load }) => misfitsOf(demands, host, load));
  if (byNode.some((misfits) => misfits.length === 0))
    return loadKnown ? verdict(true, 'now', []) : verdict(null, null, ['the room on its nodes is not known']);

  const now = present.length > 0 ? [describeClosest(byNode)] : [];
  const { fits, reason } = newNodeVerdict(candidate, demands);
  if (fits) return verdict(true, 'new-node', now);
  if (fits === null) return verdict(null, null, [...now, reason]);
  return verdict(
    false,
    null,
    now.length === 0 || now.includes(reason) ? [reason] : [...now, `on a new node, ${reason}`],
  );
}

export function fitByGroup(groups: Group[], surroundings: Surroundings, demands: Demands): GroupFit[] {
  return groups.map((group) => fitIn(candidateOf(group, surroundings), demands));
}
