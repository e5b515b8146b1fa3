/** Machines and their MachineSets, as Cluster API leaves them once all is up. */
import { CLUSTER_NAME, DEPLOYMENT_NAME } from '@/sandbox/api/names';
import type { MachineDeployment } from '@/sandbox/api/types';
import { controlledBy, type KubeObject } from '@/sandbox/kube/object';
import { addressOf } from '@/sandbox/kubelet/register';
import { CLUSTER, groupName, nodeName, suffix } from './shape';

const API = 'cluster.x-k8s.io/v1beta2';
const CONDITIONS = [
  'Available',
  'Ready',
  'UpToDate',
  'BootstrapConfigReady',
  'InfrastructureReady',
  'NodeReady',
  'NodeHealthy',
];

export const providerID = (index: number): string =>
  `vsphere://4215c3a1-77e0-4b0c-9d52-0000000${suffix(index)}`;

const holding = (types: string[]): object[] =>
  types.map((type) => ({
    type,
    status: 'True',
    reason: type,
    message: '',
    lastTransitionTime: '2026-01-05T08:00:00Z',
  }));

export const groupStatus = (replicas: number): object => ({
  replicas,
  readyReplicas: replicas,
  availableReplicas: replicas,
  upToDateReplicas: replicas,
  observedGeneration: 1,
  conditions: holding(['Available', 'MachinesReady', 'MachinesUpToDate']),
});

export function machineSet(group: MachineDeployment): KubeObject {
  const { name, namespace } = group.metadata;
  const { clusterName, replicas, template } = group.spec;
  const labels = { [CLUSTER_NAME]: clusterName, [DEPLOYMENT_NAME]: name };
  return {
    apiVersion: API,
    kind: 'MachineSet',
    metadata: { name: `${name}-7c9d4`, namespace, labels, ownerReferences: [controlledBy(group)] },
    spec: { clusterName, replicas, template, selector: { matchLabels: labels } },
  };
}

export function machine(index: number, owner: KubeObject, version: string): KubeObject {
  const name = nodeName(index);
  return {
    apiVersion: API,
    kind: 'Machine',
    metadata: {
      name,
      namespace: CLUSTER.namespace,
      labels: { [CLUSTER_NAME]: CLUSTER.name, [DEPLOYMENT_NAME]: groupName(index) },
      ownerReferences: [controlledBy(owner)],
    },
    spec: {
      clusterName: CLUSTER.name,
      version,
      providerID: providerID(index),
      bootstrap: {
        dataSecretName: name,
        configRef: { apiGroup: 'bootstrap.cluster.x-k8s.io', kind: 'KubeadmConfig', name },
      },
      infrastructureRef: { apiGroup: 'infrastructure.cluster.x-k8s.io', kind: 'VSphereMachine', name },
    },
  };
}

export const machineStatus = (index: number): object => ({
  phase: 'Running',
  nodeRef: { name: nodeName(index) },
  addresses: [{ type: 'InternalIP', address: addressOf(index) }],
  initialization: { bootstrapDataSecretCreated: true, infrastructureProvisioned: true },
  conditions: holding(CONDITIONS),
});
