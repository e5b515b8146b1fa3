/** What can keep a pod off a node, and those checks that need to know of that node only. */
import type { Taint } from '@/lib/kube/taints';
import type { Demands, HostPort } from '@/lib/kube/demands';
import type { Load } from './load';
import {
  requirementHolds,
  termMatches,
  type LabelledNode,
  type NodeTerm,
  type Requirement,
} from '@/lib/kube/node-terms';
import type { PodAffinityTerm } from '@/lib/kube/pod-rules';
import { exact, type Resources } from '@/lib/kube/requests';
import { untoleratedTaints } from '@/lib/kube/tolerations';

/** A node as the scheduler sees it, whether it exists or is yet to come. */
export interface Host extends LabelledNode {
  taints: Taint[];
  cordoned: boolean;
  allocatable: Resources;
  /** For a node that is yet to come: one that exists, whose CSI drivers and storage it will have too. */
  sibling?: LabelledNode;
}

/** `lost`: its volume does not exist. `unbound`: it has no volume, and does not wait for a pod to get one. */
export type ClaimProblem = 'missing' | 'lost' | 'deleting' | 'unbound';

export type NoVolumeCause = 'none-free' | 'topology' | 'capacity' | 'other-node-selected';

export type Misfit =
  | { kind: 'cordon' }
  | { kind: 'taint'; taint: Taint }
  | { kind: 'selector'; key: string; value: string }
  /** For each term, in order, the requirements that the node fails. */
  | { kind: 'affinity'; unmet: Requirement[][] }
  | { kind: 'port'; port: HostPort }
  | { kind: 'pods'; limit: number }
  | { kind: 'resource'; name: string; wanted: number; free: number }
  /** A ReadWriteOncePod claim. Claims and `pod` are in the namespace of the pod that does not fit. */
  | { kind: 'claim-in-use'; claim: string; pod: string }
  | { kind: 'volume-limit'; driver: string; limit: number }
  | { kind: 'claim'; claim: string; problem: ClaimProblem }
  | { kind: 'volume-affinity'; claim: string; volume: string; terms: NodeTerm[] }
  /** A claim that waits for its first consumer can get no volume on this node. */
  | { kind: 'no-volume'; claim: string; className: string; cause: NoVolumeCause }
  | { kind: 'volume-zone'; claim: string; volume: string; key: string; values: string[] }
  | { kind: 'spread-key'; topologyKey: string }
  | { kind: 'spread'; topologyKey: string; maxSkew: number; skew: number }
  | { kind: 'pod-affinity'; term: PodAffinityTerm }
  | { kind: 'pod-anti-affinity'; term: PodAffinityTerm }
  /** By the anti-affinity of a pod in `namespace` that runs already. */
  | { kind: 'repelled'; namespace: string; term: PodAffinityTerm };

export const CORDON_TAINT: Taint = { key: 'node.kubernetes.io/unschedulable', effect: 'NoSchedule' };

export function labelMisfits({ nodeSelector = {}, terms }: Demands, host: LabelledNode): Misfit[] {
  const misfits = Object.entries(nodeSelector)
    .filter(([key, value]) => host.labels[key] !== value)
    .map(([key, value]): Misfit => ({ kind: 'selector', key, value }));
  if (!terms || terms.some((term) => termMatches(term, host))) return misfits;
  const unmet = terms.map((term) => term.filter((requirement) => !requirementHolds(requirement, host)));
  return [...misfits, { kind: 'affinity', unmet }];
}

export function cordonMisfits({ tolerations }: Demands, { cordoned }: Host): Misfit[] {
  return cordoned && untoleratedTaints([CORDON_TAINT], tolerations).length > 0 ? [{ kind: 'cordon' }] : [];
}

/** The taint that comes with a cordon is not reported a second time. */
export function taintMisfits({ tolerations }: Demands, { taints, cordoned }: Host): Misfit[] {
  return untoleratedTaints(taints, tolerations)
    .filter(({ key, effect }) => !cordoned || key !== CORDON_TAINT.key || effect !== CORDON_TAINT.effect)
    .map((taint) => ({ kind: 'taint', taint }));
}

/** What keeps a pod off a node however empty the node is. */
export function ruleMisfits(demands: Demands, host: Host): Misfit[] {
  return [...cordonMisfits(demands, host), ...taintMisfits(demands, host), ...labelMisfits(demands, host)];
}

function clashes(a: HostPort, b: HostPort): boolean {
  return a.port === b.port && a.protocol === b.protocol && (!a.ip || !b.ip || a.ip === b.ip);
}

export function portMisfits({ hostPorts = [] }: Demands, load: Load): Misfit[] {
  return hostPorts
    .filter((port) => load.hostPorts.some((held) => clashes(held, port)))
    .map((port) => ({ kind: 'port', port }));
}

export function resourceMisfits({ requests }: Demands, { allocatable }: Host, load: Load): Misfit[] {
  const misfits: Misfit[] = [];
  const limit = allocatable.pods ?? 0;
  if (load.pods >= limit) misfits.push({ kind: 'pods', limit });
  for (const name in requests) {
    const wanted = requests[name] ?? 0;
    const free = exact((allocatable[name] ?? 0) - (load.requested[name] ?? 0));
    if (wanted > free) misfits.push({ kind: 'resource', name, wanted, free: Math.max(free, 0) });
  }
  return misfits;
}

export function roomMisfits(demands: Demands, host: Host, load: Load): Misfit[] {
  return [...portMisfits(demands, load), ...resourceMisfits(demands, host, load)];
}
