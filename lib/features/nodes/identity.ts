/** Which nodes no Machine accounts for. In doubt, a node is accounted for. */
import type { Group } from '@/lib/capi/group';
import type { Machine } from '@/lib/capi/machine';
import type { Node } from '@/lib/kube/node';
import { oncePer } from '@/lib/base/collections';
import { valueAt } from '@/lib/base/path';
import { rosterOf, type NodeSet } from '@/lib/capi/node-roster';
import type { NodeOwner } from './kinds';

const JOINING_TAINTS = [
  'node.cluster.x-k8s.io/uninitialized',
  'node.cloudprovider.kubernetes.io/uninitialized',
];

/** With these, a service marks the nodes that it creates and removes by itself. */
const SERVICE_LABELS = [
  'eks.amazonaws.com/nodegroup',
  'eks.amazonaws.com/compute-type',
  'cloud.google.com/gke-nodepool',
  'kubernetes.azure.com/agentpool',
  'yandex.cloud/node-group-id',
  'karpenter.sh/nodepool',
];

/** Until both sides have their provider ID, any node younger than a waiting machine may be that machine's. */
function mayBelongTo(node: Node, machine: Machine): boolean {
  return !(node.providerID && machine.providerID) && (node.createdAt ?? '') >= (machine.createdAt ?? '');
}

/** A function that finds what accounts for a node, or gives `undefined` for an unidentified one. */
export function accountant(
  groups: Group[],
  machines: Machine[],
  nodes: NodeSet,
): (node: Node) => NodeOwner | undefined {
  const members = new Map(rosterOf(groups, machines, nodes).map((member) => [member.node?.name, member]));
  const byProviderID = new Map(machines.map((machine) => [machine.providerID, machine]));
  const waiting = machines.filter(({ nodeName }) => !nodeName);
  const managed = groups.some(
    ({ object }) => valueAt(object, ['status', 'externalManagedControlPlane']) === true,
  );
  return (node) => {
    const member = members.get(node.name);
    const machine = member?.machine ?? (node.providerID ? byProviderID.get(node.providerID) : undefined);
    if (machine) return { type: 'machine', name: machine.name };
    if (member?.group || node.clusterApi.ownerKind === 'MachinePool') return { type: 'machine-pool' };
    if (managed || SERVICE_LABELS.some((key) => key in node.labels)) return { type: 'managed-service' };
    const joining =
      node.taints.some(({ key }) => JOINING_TAINTS.includes(key)) ||
      waiting.some((each) => mayBelongTo(node, each));
    return joining ? { type: 'joining-machine' } : undefined;
  };
}

const nodeNamesOf = oncePer((machines: Machine[]) => new Set(machines.map(({ nodeName }) => nodeName)));

/** Every page of Node Management asks, and nearly every node is named by its Machine. */
export function unidentifiedNodes(groups: Group[], machines: Machine[], nodes: NodeSet): Node[] {
  const named = nodeNamesOf(machines);
  const others = nodes.all().filter(({ name }) => !named.has(name));
  if (others.length === 0) return [];
  const accountFor = accountant(groups, machines, nodes);
  return others.filter((node) => !accountFor(node));
}
