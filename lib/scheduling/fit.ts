/** Whether a pod fits a node, and if not, why: the scheduler's filters, in the scheduler's order. */
import type { Taint } from '@/lib/kube/taints';
import type { Demands, HostPort } from './demands';
import type { Load } from './load';
import { requirementHolds, termMatches, type LabelledNode, type Requirement } from './node-terms';
import { exact, type Resources } from './requests';
import { untoleratedTaints } from './tolerations';

/** A node as the scheduler sees it, whether it exists or is yet to come. */
export interface Host extends LabelledNode {
  taints: Taint[];
  cordoned: boolean;
  allocatable: Resources;
}

export type Misfit =
  | { kind: 'cordon' }
  | { kind: 'taint'; taint: Taint }
  | { kind: 'selector'; key: string; value: string }
  /** For each term, in order, the requirements that the node fails. */
  | { kind: 'affinity'; unmet: Requirement[][] }
  | { kind: 'port'; port: HostPort }
  | { kind: 'pods'; limit: number }
  | { kind: 'resource'; name: string; wanted: number; free: number };

export const CORDON_TAINT: Taint = { key: 'node.kubernetes.io/unschedulable', effect: 'NoSchedule' };

export function labelMisfits({ nodeSelector = {}, terms }: Demands, host: LabelledNode): Misfit[] {
  const misfits = Object.entries(nodeSelector)
    .filter(([key, value]) => host.labels[key] !== value)
    .map(([key, value]): Misfit => ({ kind: 'selector', key, value }));
  if (!terms || terms.some((term) => termMatches(term, host))) return misfits;
  const unmet = terms.map((term) => term.filter((requirement) => !requirementHolds(requirement, host)));
  return [...misfits, { kind: 'affinity', unmet }];
}

/** What keeps a pod off a node however empty the node is. */
export function ruleMisfits(demands: Demands, host: Host): Misfit[] {
  const cordoned = host.cordoned && untoleratedTaints([CORDON_TAINT], demands.tolerations).length > 0;
  const taints = untoleratedTaints(host.taints, demands.tolerations)
    .filter(({ key }) => !cordoned || key !== CORDON_TAINT.key)
    .map((taint): Misfit => ({ kind: 'taint', taint }));
  return [...(cordoned ? [{ kind: 'cordon' } as const] : []), ...taints, ...labelMisfits(demands, host)];
}

function clashes(a: HostPort, b: HostPort): boolean {
  return a.port === b.port && a.protocol === b.protocol && (!a.ip || !b.ip || a.ip === b.ip);
}

/** What keeps a pod off a node because of its size and of what already runs there. */
export function roomMisfits(
  { requests, hostPorts = [] }: Demands,
  { allocatable }: Host,
  load: Load,
): Misfit[] {
  const misfits: Misfit[] = [];
  for (const port of hostPorts) {
    if (load.hostPorts.some((held) => clashes(held, port))) misfits.push({ kind: 'port', port });
  }
  const limit = allocatable.pods ?? 0;
  if (load.pods >= limit) misfits.push({ kind: 'pods', limit });
  for (const name in requests) {
    const wanted = requests[name] ?? 0;
    const free = exact((allocatable[name] ?? 0) - (load.requested[name] ?? 0));
    if (wanted > free) misfits.push({ kind: 'resource', name, wanted, free: Math.max(free, 0) });
  }
  return misfits;
}

/** Every reason that Nodedeck checks. With none the pod fits, unless something in `demands.unchecked` objects. */
export function misfitsOf(demands: Demands, host: Host, load: Load): Misfit[] {
  return [...ruleMisfits(demands, host), ...roomMisfits(demands, host, load)];
}
