// Clusters as the planner of operations sees them, without an API server.
import { toMachine } from '@/lib/capi/machine';
import { groupsIn } from '@/lib/capi/snapshot';
import type { Operation, Step } from '@/lib/features/operations/operation';
import type { ClusterFacts } from '@/lib/features/operations/planning/plan';

const CORE = 'cluster.x-k8s.io/v1beta2';
export const imageFor = (version: string) => `ubuntu-2404-kube-${version}`;

/** `versions` has the control plane's under `plane`, and each worker group's under its name. Each has one machine. */
export function clusterFacts(name: string, versions: Record<string, string>): ClusterFacts {
  const ref = { namespace: name, name };
  const labels = { 'cluster.x-k8s.io/cluster-name': name };
  const controlPlaneRef = {
    apiGroup: 'controlplane.cluster.x-k8s.io',
    kind: 'KubeadmControlPlane',
    name: 'plane',
  };
  const parts = Object.entries(versions).map(([group, version]) => {
    const metadata = { namespace: name, name: group, labels };
    const infrastructureRef = {
      apiGroup: 'infrastructure.cluster.x-k8s.io',
      kind: 'VSphereMachineTemplate',
      name: group,
    };
    const isPlane = group === 'plane';
    const own = isPlane
      ? { 'cluster.x-k8s.io/control-plane': '' }
      : { 'cluster.x-k8s.io/deployment-name': group };
    const ownerReferences = isPlane
      ? [{ apiVersion: `controlplane.${CORE}`, ...controlPlaneRef, uid: '1', controller: true }]
      : [];
    return {
      machine: toMachine({
        apiVersion: CORE,
        kind: 'Machine',
        metadata: { ...metadata, labels: { ...labels, ...own }, ownerReferences },
        spec: { version },
      }),
      objects: [
        {
          apiVersion: `infrastructure.${CORE}`,
          kind: infrastructureRef.kind,
          metadata,
          spec: { template: { spec: { template: imageFor(version) } } },
        },
        isPlane
          ? {
              apiVersion: `controlplane.${CORE}`,
              kind: controlPlaneRef.kind,
              metadata,
              spec: { version, machineTemplate: { spec: { infrastructureRef } } },
            }
          : {
              apiVersion: CORE,
              kind: 'MachineDeployment',
              metadata,
              spec: { clusterName: name, template: { spec: { version, infrastructureRef } } },
            },
      ],
    };
  });
  const objects = [
    { apiVersion: CORE, kind: 'Cluster', metadata: ref, spec: { controlPlaneRef } },
    ...parts.flatMap((part) => part.objects),
  ];
  return { ref, objects, groups: groupsIn(ref, objects), machines: parts.map(({ machine }) => machine) };
}

export const START = Date.parse('2026-03-01T12:00:00Z');

export function stepIn(cluster: string, more: Partial<Step> = {}): Step {
  const group = { name: 'web' };
  const change = { type: 'upgrade-group', group, image: 'new' } as const;
  return {
    cluster: { namespace: cluster, name: cluster },
    group,
    wave: 0,
    change,
    changeId: cluster,
    machines: 2,
    mostMachines: 2,
    phase: 'pending',
    ...more,
  };
}

export const operationOf = (steps: Step[], more: Partial<Operation> = {}): Operation => ({
  id: 'abcdefabcdef',
  goal: { type: 'replace-image' },
  createdAt: new Date(START).toISOString(),
  startedBy: 'admin',
  actor: { username: 'admin' },
  approvedUntil: '2026-03-08T12:00:00Z',
  accepted: [],
  risks: {},
  steps,
  ...more,
});
