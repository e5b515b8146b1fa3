/** What a plan changes on nodes that stay. */
import { dequal as equal } from 'dequal';
import { isKind } from '@/lib/capi/api';
import { keptTraits, type Traits } from '@/lib/capi/node-traits';
import { SETTINGS } from '@/lib/capi/settings';
import type { Write } from '@/lib/plan/write';
import { NODE, toNode } from '@/lib/kube/node';
import { taintId, type Taint } from '@/lib/kube/taints';
import type { Host } from '@/lib/scheduling/fit';
import type { GroupChange } from './group-changes';

export interface NodeChange {
  from: Traits & { cordoned?: boolean };
  to: Traits & { cordoned?: boolean };
}

/** The labels and taints that Cluster API changes on the group's nodes without replacing them. */
export function changeInPlace({ before, after }: GroupChange): NodeChange | undefined {
  if (!before || !after) return undefined;
  const [from, kept] = [keptTraits(before), keptTraits(after)];
  // A taint that is now for new nodes only is not taken off today's, and keeps its old value there.
  const forNewNodes = SETTINGS.taints
    .read(after)
    .filter(({ propagation }) => propagation !== 'Always')
    .map(taintId);
  const left = from.taints.filter((taint) => forNewNodes.includes(taintId(taint)));
  const to = { ...kept, taints: [...kept.taints, ...left] };
  return equal(from, to) ? undefined : { from, to };
}

/** By the node's name. */
export function nodeChangesOf(groupChanges: GroupChange[], writes: Write[]): Map<string, NodeChange> {
  const nodeChanges = new Map<string, NodeChange>();
  for (const change of groupChanges) {
    const nodeChange = changeInPlace(change);
    for (const { nodeName } of change.machines)
      if (nodeChange && nodeName) nodeChanges.set(nodeName, nodeChange);
  }
  for (const { before, after } of writes) {
    if (!before || !after || !isKind(after, NODE)) continue;
    const [from, to] = [before, after]
      .map(toNode)
      .map(({ labels, taints, cordoned }) => ({ labels, taints, cordoned }));
    if (from && to && !equal(from, to)) nodeChanges.set(after.metadata.name, { from, to });
  }
  return nodeChanges;
}

export function addedTaints({ from, to }: NodeChange): Taint[] {
  return to.taints.filter(
    (taint) => !from.taints.some((old) => taintId(old) === taintId(taint) && old.value === taint.value),
  );
}

/** Whether it could keep any pod off the node. Even a new label can, if a pod asks for its absence. */
export function mayExcludePods(nodeChange: NodeChange): boolean {
  const { from, to } = nodeChange;
  const tainted = addedTaints(nodeChange).some(({ effect }) => effect !== 'PreferNoSchedule');
  return tainted || (!!to.cordoned && !from.cordoned) || !equal(from.labels, to.labels);
}

export function nodeAfter(host: Host, { from, to }: NodeChange): Host {
  const replaced = new Set([...from.taints, ...to.taints].map(taintId));
  const labels = Object.entries(host.labels).filter(([key]) => !Object.hasOwn(from.labels, key));
  return {
    ...host,
    labels: { ...Object.fromEntries(labels), ...to.labels },
    taints: [...host.taints.filter((taint) => !replaced.has(taintId(taint))), ...to.taints],
    cordoned: to.cordoned ?? host.cordoned,
  };
}
