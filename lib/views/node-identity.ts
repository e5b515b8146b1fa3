/** Which nodes no Machine accounts for. In doubt, a node is accounted for. */
import type { Group } from '@/lib/capi/group';
import type { Machine } from '@/lib/capi/machine';
import type { Node } from '@/lib/kube/node';
import { valueAt } from '@/lib/kube/path';
import { rosterOf, type NodeSet } from './node-roster';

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

/** A function that says why a node is not unidentified, or gives `undefined` for one that is. */
export function accountant(
  groups: Group[],
  machines: Machine[],
  nodes: NodeSet,
): (node: Node) => string | undefined {
  const members = new Map(rosterOf(groups, machines, nodes).map((member) => [member.node?.name, member]));
  const byProviderID = new Map(machines.map((machine) => [machine.providerID, machine]));
  const waiting = machines.filter(({ nodeName }) => !nodeName);
  const managed = groups.some(
    ({ object }) => valueAt(object, ['status', 'externalManagedControlPlane']) === true,
  );
  return (node) => {
    const member = members.get(node.name);
    const machine = member?.machine ?? (node.providerID ? byProviderID.get(node.providerID) : undefined);
    if (machine) return `it belongs to the Machine ${machine.name}`;
    if (member?.group || node.clusterApi.ownerKind === 'MachinePool') return 'it belongs to a MachinePool';
    if (managed || SERVICE_LABELS.some((key) => key in node.labels))
      return 'a managed service may have created it';
    const joining =
      node.taints.some(({ key }) => JOINING_TAINTS.includes(key)) ||
      waiting.some((each) => mayBelongTo(node, each));
    return joining ? 'it may still be joining' : undefined;
  };
}
