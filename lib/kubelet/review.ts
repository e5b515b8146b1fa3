/** What a review says about new kubelet settings, on either kind of cluster. */
import { differences } from '@/lib/changes/merge';
import type { FieldChange, Plan } from '@/lib/changes/plan';
import type { Node } from '@/lib/kube/node';
import { formatPath, type Fields, type Path } from '@/lib/kube/path';
import { formatAmount } from '@/lib/kube/quantity';
import type { Load } from '@/lib/scheduling/load';
import type { Resources } from '@/lib/scheduling/requests';
import { count, nameList } from '@/lib/text';
import { allocatableAfter, type KubeletShift } from './allocatable';
import { defaultOf, fieldAt } from './fields';

/** `load` is missing while the pods are not known. */
export interface LoadedNode {
  node: Node;
  load?: Load;
}

export const RESOURCE_WORDS = { cpu: 'CPU', memory: 'memory', 'ephemeral-storage': 'disk', pods: 'pods' };

export function formatKnown(resource: string, amount: number | undefined): string {
  return amount === undefined ? 'not known' : formatAmount(resource, amount);
}

export function describeKubelet({ before, after, platform }: KubeletShift): FieldChange[] {
  const text = (config: Fields, path: Path, value: unknown): string => {
    const field = fieldAt(path);
    if (value === undefined) return field ? `${defaultOf(field, config, platform)} (default)` : 'not set';
    return typeof value === 'string' ? value : JSON.stringify(value);
  };
  return differences(before, after).map(({ path, before: old, after: next }) => ({
    label: fieldAt(path)?.label ?? formatPath(path),
    before: text(before, path, old),
    after: text(after, path, next),
  }));
}

/** Without the network's address, the gateway's and the broadcast address. */
function addressesIn(cidr: string | undefined): number {
  const bits = /^[\d.]+\/(\d+)$/.exec(cidr ?? '')?.[1];
  return bits ? 2 ** (32 - Number(bits)) - 3 : Infinity;
}

function excessOf({ load }: LoadedNode, now: Resources, next: Resources): string[] {
  return Object.entries(RESOURCE_WORDS).flatMap(([resource, word]) => {
    const [used = 0, room = Infinity] = [
      resource === 'pods' ? load?.pods : load?.requested[resource],
      next[resource],
    ];
    return used > room && room < (now[resource] ?? 0)
      ? `${word} ${formatKnown(resource, used)} against ${formatKnown(resource, room)}`
      : [];
  });
}

/** Adds the allocatable resources that result, and what speaks against them. */
export function judgeRoom(
  plan: Plan,
  pool: string,
  nodes: LoadedNode[],
  shift: KubeletShift,
  field: string,
): void {
  const outlooks = nodes.map((entry) => ({ ...entry, next: allocatableAfter(entry.node, shift) }));
  const [smallest] = outlooks.toSorted(
    (a, b) => (a.node.capacity.memory ?? 0) - (b.node.capacity.memory ?? 0),
  );
  if (!smallest) return;
  for (const [resource, word] of Object.entries(RESOURCE_WORDS)) {
    const [now, next] = [smallest.node.allocatable[resource], smallest.next[resource]];
    if (now === next) continue;
    plan.fields.push({
      label: `Allocatable ${word} of a node in ${pool}`,
      before: formatKnown(resource, now),
      after: formatKnown(resource, next),
    });
    if (next === 0)
      plan.blockers.push({
        kind: 'nothing-allocatable',
        field,
        message: `This leaves no ${word} for pods on ${smallest.node.name}, and its kubelet would not start. Reserve less.`,
      });
  }
  const crowded = outlooks.flatMap((outlook) => {
    const excess = excessOf(outlook, outlook.node.allocatable, outlook.next);
    return excess.length > 0 ? `${outlook.node.name} (${excess.join(', ')})` : [];
  });
  if (crowded.length > 0)
    plan.warnings.push({
      kind: 'no-longer-fit',
      message: `Today's pods would no longer fit on ${count(crowded.length, 'node')} of ${pool}: ${nameList(crowded, 3)}.`,
    });
  const cramped = outlooks.find(
    ({ node, next }) => next.pods !== node.allocatable.pods && (next.pods ?? 0) > addressesIn(node.podCIDR),
  );
  if (cramped)
    plan.warnings.push({
      kind: 'pod-cidr',
      message: `maxPods ${cramped.next.pods} passes the ${addressesIn(cramped.node.podCIDR)} addresses in the pod CIDR of ${cramped.node.name}, ${cramped.node.podCIDR}. Further pods would get no address.`,
    });
}
