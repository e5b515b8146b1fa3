/** What new kubelet settings leave for pods, on either kind of cluster, and what speaks against them. */
import { minBy } from 'es-toolkit';
import { allocatableAfter, type KubeletShift } from '@/lib/capi/kubelet/allocatable';
import type { Node } from '@/lib/kube/node';
import type { Resources } from '@/lib/kube/requests';
import { blocker, warning, type Finding } from '@/lib/plan/finding';
import type { Proposal } from '@/lib/plan/proposal';
import { subjectFor } from '@/lib/plan/subject';
import type { Load } from '@/lib/scheduling/load';
import { KUBELET_RESOURCES, type Shortage } from './kinds';
import { describeAllocatable } from './kubelet-describe';

/** `load` is missing while the pods are not known. */
export interface LoadedNode {
  node: Node;
  load?: Load;
}

interface ReconfiguredNode extends LoadedNode {
  /** Its allocatable resources with the new settings. */
  next: Resources;
}

/** Without the network's address, the gateway's and the broadcast address. */
function addressesIn(cidr: string): number {
  const bits = /^[\d.]+\/(\d+)$/.exec(cidr)?.[1];
  return bits ? 2 ** (32 - Number(bits)) - 3 : Infinity;
}

function nothingAllocatable({ node, next }: ReconfiguredNode): Finding[] {
  return KUBELET_RESOURCES.filter((resource) => next[resource] === 0 && node.allocatable[resource] !== 0).map(
    (resource) =>
      blocker('nothing-allocatable', [subjectFor('Node', node)], { resource }, { field: 'kubelet' }),
  );
}

function shortagesOn({ node, load, next }: ReconfiguredNode): Shortage[] {
  return KUBELET_RESOURCES.flatMap((resource) => {
    const requested = (resource === 'pods' ? load?.pods : load?.requested[resource]) ?? 0;
    const allocatable = next[resource] ?? Infinity;
    const shrinks = allocatable < (node.allocatable[resource] ?? 0);
    return shrinks && requested > allocatable ? { resource, requested, allocatable } : [];
  });
}

function noLongerFit(pool: string, reconfigured: ReconfiguredNode[]): Finding[] {
  const nodes = reconfigured
    .map((each) => ({ name: each.node.name, shortages: shortagesOn(each) }))
    .filter(({ shortages }) => shortages.length > 0);
  const subjects = nodes.map((node) => subjectFor('Node', node));
  return nodes.length > 0 ? [warning('no-longer-fit', subjects, { pool, nodes })] : [];
}

function tooFewAddresses({ node, next: { pods: maxPods = 0 } }: ReconfiguredNode): Finding[] {
  const { podCIDR = '' } = node;
  const addresses = addressesIn(podCIDR);
  return maxPods !== node.allocatable.pods && maxPods > addresses
    ? [warning('pod-cidr', [subjectFor('Node', node)], { maxPods, addresses, podCIDR })]
    : [];
}

/** The pool's smallest node stands for all in the review's rows. */
export function reviewAllocatable(
  { plan, summary }: Pick<Proposal, 'plan' | 'summary'>,
  pool: string,
  nodes: LoadedNode[],
  shift: KubeletShift,
): void {
  const reconfigured = nodes.map((entry) => ({ ...entry, next: allocatableAfter(entry.node, shift) }));
  const smallest = minBy(reconfigured, ({ node }) => node.capacity.memory ?? 0);
  if (!smallest) return;
  summary.fields.push(...describeAllocatable(pool, smallest.node.allocatable, smallest.next));
  plan.findings.push(
    ...nothingAllocatable(smallest),
    ...noLongerFit(pool, reconfigured),
    ...reconfigured.flatMap(tooFewAddresses).slice(0, 1),
  );
}
