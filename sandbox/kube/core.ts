// The fields of Kubernetes' own kinds that the simulators use.
import type { Condition } from '@/sandbox/kube/conditions';
import type { KubeObject } from '@/sandbox/kube/object';

export interface Taint {
  key: string;
  value?: string;
  effect: string;
}

export interface NodeAddress {
  type: string;
  address: string;
}

export interface Node extends KubeObject {
  spec: { providerID?: string; podCIDR?: string; unschedulable?: boolean; taints?: Taint[] };
  status?: {
    conditions?: Condition[];
    addresses?: NodeAddress[];
    nodeInfo?: object;
    volumesAttached?: { name: string; devicePath: string }[];
    [field: string]: unknown;
  };
}

export interface Container {
  name: string;
  image: string;
  restartPolicy?: string;
}

export interface Pod extends KubeObject {
  metadata: KubeObject['metadata'] & { deletionGracePeriodSeconds?: number };
  spec: {
    nodeName?: string;
    hostNetwork?: boolean;
    containers: Container[];
    initContainers?: Container[];
    volumes?: { name: string; ephemeral?: object; persistentVolumeClaim?: { claimName: string } }[];
  };
  status?: {
    phase?: string;
    conditions?: Condition[];
    containerStatuses?: { ready: boolean }[];
    [field: string]: unknown;
  };
}

export const MIRROR_POD = 'kubernetes.io/config.mirror';

export const hasFinished = (pod: Pod): boolean => ['Succeeded', 'Failed'].includes(pod.status?.phase ?? '');
