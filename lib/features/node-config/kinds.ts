import type { Path } from '@/lib/base/path';
import type { StringMap } from '@/lib/kube/object';
import type { NoParams } from '@/lib/plan/kinds';
import type { BootstrapFaults } from '@/lib/capi/bootstrap/fault';
import type { OperatingSystem } from '@/lib/capi/settings/value-types';

/** The resources of a node that kubelet settings can take away from pods. */
export const KUBELET_RESOURCES = ['cpu', 'memory', 'ephemeral-storage', 'pods'] as const;
export type KubeletResource = (typeof KUBELET_RESOURCES)[number];

/** A resource of which a node's pods request more than it would have. */
export interface Shortage {
  resource: KubeletResource;
  requested: number;
  allocatable: number;
}

/** `isOld` marks a fault that the configuration already had, and that the change does not touch. */
export type BootstrapFindings = {
  [Kind in keyof BootstrapFaults]: BootstrapFaults[Kind] & { isOld?: boolean };
};

export interface NodeConfigKinds {
  findings: BootstrapFindings & {
    // The bootstrap configuration of a kubeadm group.
    'invalid/file-path': { os: OperatingSystem };
    'invalid/reserved-file-path': NoParams;
    'invalid/file-mode': NoParams;
    'invalid/file-owner': NoParams;
    'invalid/empty-file': NoParams;
    'invalid/flag-name': NoParams;
    'invalid/flag-has-field': { flag: string };
    'invalid/ntp-server': { server: string };
    'invalid/login-name': NoParams;
    'invalid/private-key': NoParams;
    'invalid/public-key': NoParams;

    // What kubelet settings leave for pods. The subjects are nodes.
    'nothing-allocatable': { resource: KubeletResource };
    'no-longer-fit': { pool: string; nodes: { name: string; shortages: Shortage[] }[] };
    'pod-cidr': { maxPods: number; addresses: number; podCIDR: string };

    // KubeletConfigs. The subjects are the pools concerned, or else the KubeletConfig.
    'gone/kubelet-config': NoParams;
    'invalid/kubelet-config-exists': NoParams;
    'invalid/refused-kubelet-setting': { setting: string };
    'invalid/reserve-with-auto-sizing': NoParams;
    'may-be-refused': { setting: Path };
    'no-pool': { hasLabels: boolean };
    'pool-full': NoParams;
    overridden: { by: string; setsReserve: boolean };
    'automatic-reserve-ends': { cpu: string; memory: string };
    overrides: { config: string; backAtDefault: Path[] };
    'left-behind': { config: string };

    // MachineConfigPools. The subject is the pool.
    'gone/pool': NoParams;
    'invalid/pool-max-unavailable': NoParams;
    'invalid/pool-max-unavailable-zero': NoParams;
    'invalid/pool-quorum': { mayBeDown: number; nodes: number };
    'pool-pause': NoParams;
    'pool-paused': { nodes: number };
    'pool-held': { unavailable: string[]; maxUnavailable: number };
    'api-outage/reboot': NoParams;
  };
  actions: {
    'configure-nodes': NoParams;
    /** `paused` is missing when the change leaves it alone. */
    'configure-pool': { paused?: boolean };
    'save-kubelet-config': { isNew: boolean };
    'delete-kubelet-config': NoParams;
  };
  options: {
    'label-pool': { labels: StringMap };
  };
}

declare module '@/lib/plan/kinds' {
  interface KindsByFeature {
    nodeConfig: NodeConfigKinds;
  }
}
