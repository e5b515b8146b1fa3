import { CLUSTER_NAME, OUTDATED_TAINT, REVISION, UNINITIALIZED_TAINT } from '@/sandbox/api/names';
import type { Machine } from '@/sandbox/api/types';
import type { Node, Taint } from '@/sandbox/kube/core';
import { annotationOf, controllerOf, type Labels } from '@/sandbox/kube/object';
import type { Store } from '@/sandbox/kube/store';

const SYNCED = {
  labels:
    /^(node-role\.kubernetes\.io|([^/]+\.)?(node-restriction\.kubernetes\.io|node\.cluster\.x-k8s\.io))\//,
  annotations: /^([^/]+\.)?node\.cluster\.x-k8s\.io\//,
};
const TAINTS_FROM_MACHINE = 'cluster.x-k8s.io/taints-from-machine';

const idOf = ({ key, effect }: Taint): string => `${key}:${effect}`;

export function nodeOf(workload: Store, machine: Machine): Node | undefined {
  if (machine.status?.nodeRef) return workload.get('Node', undefined, machine.status.nodeRef.name);
  const { providerID } = machine.spec;
  return providerID
    ? workload.list<Node>('Node').find((node) => node.spec.providerID === providerID)
    : undefined;
}

/** Whether the machine's MachineSet is not the latest of its MachineDeployment. */
export function isOfOldRevision(store: Store, machine: Machine): boolean {
  const set = store.resolve(machine, controllerOf(machine));
  const deployment = set && store.resolve(set, controllerOf(set));
  return !!deployment && Number(annotationOf(set, REVISION)) < Number(annotationOf(deployment, REVISION));
}

/** Edits `node` to carry what its machine hands on, and to lose what it handed on before. */
export function syncNode(
  node: Node,
  machine: Machine,
  options: { outdated: boolean; taintGate: boolean },
): void {
  syncMetadata(node, machine, 'labels');
  syncMetadata(node, machine, 'annotations');
  const owner = controllerOf(machine);
  annotate(node, {
    [CLUSTER_NAME]: machine.spec.clusterName,
    'cluster.x-k8s.io/cluster-namespace': machine.metadata.namespace ?? '',
    'cluster.x-k8s.io/machine': machine.metadata.name,
    ...(owner && { 'cluster.x-k8s.io/owner-kind': owner.kind, 'cluster.x-k8s.io/owner-name': owner.name }),
  });

  const taints = new Map(node.spec.taints?.map((taint) => [idOf(taint), taint]));
  if (options.taintGate) syncTaints(node, machine, taints);
  taints.delete(`${UNINITIALIZED_TAINT}:NoSchedule`);
  const outdated = { key: OUTDATED_TAINT, effect: 'PreferNoSchedule' };
  if (options.outdated) taints.set(idOf(outdated), outdated);
  else taints.delete(idOf(outdated));
  node.spec.taints = taints.size > 0 ? [...taints.values()] : undefined;
}

function annotate(node: Node, annotations: Labels): void {
  node.metadata.annotations = { ...node.metadata.annotations, ...annotations };
}

function syncMetadata(node: Node, machine: Machine, field: keyof typeof SYNCED): void {
  const record = `cluster.x-k8s.io/${field}-from-machine`;
  const before = annotationOf(node, record)?.split(',') ?? [];
  const kept = Object.entries(node.metadata[field] ?? {}).filter(([key]) => !before.includes(key));
  const handed = Object.entries(machine.metadata[field] ?? {}).filter(([key]) => SYNCED[field].test(key));
  node.metadata[field] = Object.fromEntries([...kept, ...handed]);
  const keys = handed.map(([key]) => key);
  annotate(node, { [record]: keys.sort().join(',') });
}

function syncTaints(node: Node, machine: Machine, taints: Map<string, Taint>): void {
  const listed = machine.spec.taints ?? [];
  const before = annotationOf(node, TAINTS_FROM_MACHINE)?.split(',');
  for (const id of before ?? []) if (!listed.some((taint) => idOf(taint) === id)) taints.delete(id);
  for (const { propagation, ...taint } of listed) {
    const id = idOf(taint);
    if (propagation === 'Always' || !before)
      taints.set(id, { ...taints.get(id), ...taint, value: taint.value });
  }
  const always = listed.filter(({ propagation }) => propagation === 'Always');
  annotate(node, { [TAINTS_FROM_MACHINE]: always.map(idOf).sort().join(',') });
}
