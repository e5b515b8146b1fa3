import { tolerate } from '@/sandbox/kube/client';
import { type Condition, condition, mergeConditions } from '@/sandbox/kube/conditions';
import { MIRROR_POD, type Node, type Pod, type Taint } from '@/sandbox/kube/core';
import type { JsonObject } from '@/sandbox/kube/json';
import { controlledBy, type Labels, timestamp } from '@/sandbox/kube/object';
import type { Store } from '@/sandbox/kube/store';
import { resourcesUnder } from '@/sandbox/kubelet/resources';
import { csiNodeOf, withTopologyLabels } from '@/sandbox/storage/drivers';

export interface Hardware {
  cpus: number;
  memoryMiB: number;
  diskGiB: number;
  gpus: number;
}

/** All that a kubelet knows when it starts. */
export interface KubeletHost {
  name: string;
  /** Unique in the cluster. The addresses of the host and its pods follow from it. */
  serial: number;
  version: string;
  hardware: Hardware;
  providerID?: string;
  /** Its KubeletConfiguration, with the flags worked in. */
  config?: JsonObject;
  labels?: Labels;
  taints?: Taint[];
  controlPlane?: boolean;
}

export const addressOf = (serial: number): string =>
  `10.20.${Math.floor(serial / 240)}.${(serial % 240) + 10}`;

export const NODE_READY = condition('Ready', true, 'KubeletReady', 'kubelet is posting ready status');

const HEALTHY: Condition[] = [
  condition('MemoryPressure', false, 'KubeletHasSufficientMemory', 'kubelet has sufficient memory available'),
  condition('DiskPressure', false, 'KubeletHasNoDiskPressure', 'kubelet has no disk pressure'),
  condition('PIDPressure', false, 'KubeletHasSufficientPID', 'kubelet has sufficient PID available'),
  NODE_READY,
];

export async function registerNode(workload: Store, host: KubeletHost): Promise<Node> {
  const { name, serial, hardware } = host;
  const capacity = {
    cpu: `${hardware.cpus}`,
    memory: `${hardware.memoryMiB}Mi`,
    'ephemeral-storage': `${hardware.diskGiB}Gi`,
    ...(hardware.gpus > 0 && { 'nvidia.com/gpu': `${hardware.gpus}` }),
  };
  const builtIn = {
    'kubernetes.io/hostname': name,
    'kubernetes.io/os': 'linux',
    'kubernetes.io/arch': 'amd64',
  };
  const registration = {
    kind: 'Node',
    metadata: {
      name,
      labels: withTopologyLabels({ ...builtIn, ...host.labels }),
      annotations: { 'volumes.kubernetes.io/controller-managed-attach-detach': 'true' },
    },
    spec: {
      providerID: host.providerID,
      podCIDR: `10.${128 + Math.floor(serial / 256)}.${serial % 256}.0/24`,
      taints: host.taints,
    },
    status: {
      ...resourcesUnder(capacity, host.config ?? {}),
      conditions: mergeConditions([], HEALTHY).map((each) => ({ ...each, lastHeartbeatTime: timestamp() })),
      addresses: [
        { type: 'InternalIP', address: addressOf(serial) },
        { type: 'Hostname', address: name },
      ],
      daemonEndpoints: { kubeletEndpoint: { Port: 10250 } },
      nodeInfo: {
        architecture: 'amd64',
        operatingSystem: 'linux',
        osImage: 'Ubuntu 24.04.3 LTS',
        kernelVersion: '6.8.0-87-generic',
        containerRuntimeVersion: 'containerd://2.1.4',
        kubeletVersion: host.version,
      },
    },
  };
  const node = await workload.create<Node>(registration);
  await workload.client.create(csiNodeOf(node)).catch(tolerate(409));
  if (host.controlPlane) await mirrorStaticPods(workload, node, host.version);
  return node;
}

const STATIC_POD_CPU = {
  etcd: '100m',
  'kube-apiserver': '250m',
  'kube-controller-manager': '200m',
  'kube-scheduler': '100m',
};

async function mirrorStaticPods(workload: Store, node: Node, version: string): Promise<void> {
  for (const [component, cpu] of Object.entries(STATIC_POD_CPU)) {
    const image = `registry.k8s.io/${component}:${component === 'etcd' ? '3.6.5-0' : version}`;
    const pod = {
      kind: 'Pod',
      metadata: {
        name: `${component}-${node.metadata.name}`,
        namespace: 'kube-system',
        labels: { component, tier: 'control-plane' },
        annotations: { [MIRROR_POD]: component },
        ownerReferences: [controlledBy(node)],
      },
      spec: {
        nodeName: node.metadata.name,
        hostNetwork: true,
        priorityClassName: 'system-node-critical',
        tolerations: [{ operator: 'Exists', effect: 'NoExecute' }],
        containers: [{ name: component, image, resources: { requests: { cpu } } }],
      },
    };
    await workload.create<Pod>(pod).catch(tolerate(409));
  }
}
