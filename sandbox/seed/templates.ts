// Objects are written in their v1beta2 shape; the store converts them where v1beta1 is served.
import type { HealthCheckSettings, KubeadmConfigSpec, Template } from '@/sandbox/api/types';
import { KUBERNETES_VERSION } from '@/sandbox/binaries/programs';
import type { JsonObject } from '@/sandbox/kube/json';
import type { Draft } from '@/sandbox/kube/store';

export const VERSION = `v${KUBERNETES_VERSION}`;
export const IMAGE = `ubuntu-2404-kube-${VERSION}`;

/** A name that is reserved for examples, so that nothing ever reaches a real vCenter by it. */
export const VCENTER = 'vcenter.corp.example';

export interface Size {
  numCPUs: number;
  memoryMiB: number;
  diskGiB: number;
  image?: string;
}

export const vsphereMachine = ({ image = IMAGE, ...size }: Size): JsonObject => ({
  template: image,
  cloneMode: 'fullClone',
  server: VCENTER,
  datacenter: 'dc-1',
  datastore: 'vsan-1',
  resourcePool: 'kubernetes',
  folder: 'kubernetes',
  network: { devices: [{ networkName: 'k8s-nodes', dhcp4: true }] },
  os: 'Linux',
  powerOffMode: 'trySoft',
  ...size,
});

const nodeRegistration = {
  name: '{{ local_hostname }}',
  kubeletExtraArgs: [{ name: 'cloud-provider', value: 'external' }],
};

export const WORKER_BOOTSTRAP = {
  joinConfiguration: { nodeRegistration },
  preKubeadmCommands: ['hostnamectl set-hostname "{{ ds.meta_data.hostname }}"'],
} satisfies KubeadmConfigSpec;

export const CONTROL_PLANE_BOOTSTRAP = { ...WORKER_BOOTSTRAP, initConfiguration: { nodeRegistration } };

export const HEALTH_CHECK: HealthCheckSettings = {
  checks: {
    nodeStartupTimeoutSeconds: 600,
    unhealthyNodeConditions: ['Unknown', 'False'].map((status) => ({
      type: 'Ready',
      status,
      timeoutSeconds: 300,
    })),
  },
  remediation: { triggerIf: { unhealthyLessThanOrEqualTo: '40%' } },
};

export const template = (kind: string, metadata: Draft['metadata'], spec: JsonObject): Draft<Template> => ({
  kind,
  metadata,
  spec: { template: { spec } },
});
