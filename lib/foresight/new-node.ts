/** A node that a group is yet to make, worked out from its templates and from the nodes that it has. */
import type { Machine } from '@/lib/capi/machine';
import { joinTraits } from '@/lib/capi/node-traits';
import { kubeadmConfigOf } from '@/lib/capi/settings/kubeadm';
import type { Scope } from '@/lib/capi/settings/setting';
import { inDomain } from '@/lib/kube/names';
import type { Node } from '@/lib/kube/node';
import { taintId } from '@/lib/kube/taints';
import type { Host } from '@/lib/scheduling/fit';
import type { GroupChange } from './group-changes';
import { CONTROL_PLANE, newNodeLabels, type NewNodeLabels } from './new-node-labels';
import { roomOf, sizesOf } from './node-room';

export interface NodeMaker extends Omit<NewNodeLabels, 'labelsOf' | 'modelOf'> {
  make(index: number): Host;
  /** False when the room on a new node is a guess. */
  sized: boolean;
}

export function nodeMaker(
  change: GroupChange,
  after: Scope,
  nodes: Map<string, Node>,
  driverKeys: string[] = [],
): NodeMaker {
  const { before, machines } = change;
  const nodesOf = (list: Machine[]): Node[] => list.flatMap(({ nodeName = '' }) => nodes.get(nodeName) ?? []);
  const siblings = nodesOf(machines);
  const { allocatable, sized } = roomOf(change, after, nodes);

  const [old, next] = [before && joinTraits(before), joinTraits(after)];
  const [first] = siblings;
  // Another bootstrap provider's configuration cannot be read, so what all its nodes share is taken to be from it.
  const opaque = !kubeadmConfigOf(after);
  const taints = (first?.taints ?? []).filter(
    (taint) =>
      (taint.key === CONTROL_PLANE || (opaque && !inDomain(taint.key, 'node.kubernetes.io'))) &&
      !old?.taints.some((each) => taintId(each) === taintId(taint)) &&
      siblings.every((node) => node.taints.some((each) => taintId(each) === taintId(taint))),
  );
  const { labelsOf, modelOf, ...ofLabels } = newNodeLabels(change, after, nodes, driverKeys);
  const sizes = sizesOf(change);
  const sizeName = sizes.next?.sizeName !== sizes.old?.sizeName && sizes.next?.sizeName;

  return {
    sized,
    ...ofLabels,
    make(index) {
      const name = `a new node of ${change.name} (${index + 1})`;
      const labels = {
        ...labelsOf(name, index),
        ...(sizeName && { 'node.kubernetes.io/instance-type': sizeName }),
        ...next.labels,
      };
      return {
        name,
        labels,
        taints: [...taints, ...next.taints],
        cordoned: false,
        allocatable,
        sibling: modelOf(index),
      };
    },
  };
}
