/** What a plan changes on nodes that stay. */
import { dequal as equal } from 'dequal';
import { isKind } from '@/lib/capi/api';
import { keptTraits, type Traits } from '@/lib/capi/node-traits';
import type { Write } from '@/lib/changes/plan';
import { NODE, toNode } from '@/lib/kube/node';
import { taintId, type Taint } from '@/lib/kube/taints';
import type { Host } from '@/lib/scheduling/fit';
import type { GroupShift } from './groups';

export interface Alteration {
  from: Traits & { cordoned?: boolean };
  to: Traits & { cordoned?: boolean };
}

export function groupAlteration({ before, after }: GroupShift): Alteration | undefined {
  if (!before || !after) return undefined;
  const [from, to] = [keptTraits(before), keptTraits(after)];
  return equal(from, to) ? undefined : { from, to };
}

/** By the node's name. */
export function alterationsOf(shifts: GroupShift[], writes: Write[]): Map<string, Alteration> {
  const alterations = new Map<string, Alteration>();
  for (const shift of shifts) {
    const alteration = groupAlteration(shift);
    for (const { nodeName } of shift.machines)
      if (alteration && nodeName) alterations.set(nodeName, alteration);
  }
  for (const { before, after } of writes) {
    if (!before || !after || !isKind(after, NODE)) continue;
    const [from, to] = [before, after]
      .map(toNode)
      .map(({ labels, taints, cordoned }) => ({ labels, taints, cordoned }));
    if (from && to && !equal(from, to)) alterations.set(after.metadata.name, { from, to });
  }
  return alterations;
}

export function addedTaints({ from, to }: Alteration): Taint[] {
  return to.taints.filter(
    (taint) => !from.taints.some((old) => taintId(old) === taintId(taint) && old.value === taint.value),
  );
}

/** Whether it could turn any pod away. Even a new label can, a pod that asks for its absence. */
export function mayRepel(alteration: Alteration): boolean {
  const { from, to } = alteration;
  const tainted = addedTaints(alteration).some(({ effect }) => effect !== 'PreferNoSchedule');
  return tainted || (!!to.cordoned && !from.cordoned) || !equal(from.labels, to.labels);
}

export function altered(host: Host, { from, to }: Alteration): Host {
  const replaced = new Set([...from.taints, ...to.taints].map(taintId));
  const labels = Object.entries(host.labels).filter(([key]) => !Object.hasOwn(from.labels, key));
  return {
    ...host,
    labels: { ...Object.fromEntries(labels), ...to.labels },
    taints: [...host.taints.filter((taint) => !replaced.has(taintId(taint))), ...to.taints],
    cordoned: to.cordoned ?? host.cordoned,
  };
}
