/** A group's machines and nodes, paired. */
import type { Node } from '@/lib/kube/node';
import { listAt, stringAt } from '@/lib/base/path';
import { machinesOf, type Group } from './group';
import type { Machine } from './machine';

export interface NodeLookup {
  named(name: string): Node | undefined;
  withProviderID(providerID: string): Node | undefined;
}

/** A machine may have no node yet, and a MachinePool's node may have no Machine. */
export interface Member {
  machine?: Machine;
  node?: Node;
}

/** Without `nodes`, the workload cluster is out of reach and only the machines are known. */
export function membersOf(group: Group, machines: Machine[], nodes: NodeLookup | undefined): Member[] {
  const paired = machinesOf(group, machines).map((machine) => ({
    machine,
    node: machine.nodeName
      ? nodes?.named(machine.nodeName)
      : machine.providerID
        ? nodes?.withProviderID(machine.providerID)
        : undefined,
  }));
  const pooled = new Set([
    ...listAt(group.object, ['spec', 'providerIDList']).map((providerID) =>
      nodes?.withProviderID(String(providerID)),
    ),
    ...listAt(group.object, ['status', 'nodeRefs']).map((ref) => nodes?.named(stringAt(ref, ['name']) ?? '')),
  ]);
  if (pooled.size === 0) return paired;
  for (const { node } of paired) pooled.delete(node);
  return [...paired, ...[...pooled].flatMap((node) => (node ? { node } : []))];
}
