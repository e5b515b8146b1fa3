/** The kinds and well-known keys of OpenShift's Machine Config Operator. */
import type { GroupKind, KubeObject } from './object';

export const MCO_GROUP = 'machineconfiguration.openshift.io';
export const MCO_NAMESPACE = 'openshift-machine-config-operator';

export const MACHINE_CONFIG_POOL: GroupKind = { group: MCO_GROUP, kind: 'MachineConfigPool' };
export const MACHINE_CONFIG: GroupKind = { group: MCO_GROUP, kind: 'MachineConfig' };
export const KUBELET_CONFIG: GroupKind = { group: MCO_GROUP, kind: 'KubeletConfig' };

export function noted({ metadata }: KubeObject, name: string): string | undefined {
  return metadata.annotations?.[`${MCO_GROUP}/${name}`];
}

/** What the operator's daemon has noted on a Node. */
export interface DaemonReport {
  current?: string;
  desired?: string;
  state?: string;
  reason?: string;
  drained: boolean;
}

export function daemonReportOf(node: KubeObject): DaemonReport | undefined {
  const [current, desired, state, reason] = ['currentConfig', 'desiredConfig', 'state', 'reason'].map(
    (name) => noted(node, name) || undefined,
  );
  const drained = noted(node, 'lastAppliedDrain') === `drain-${desired}`;
  return current || desired ? { current, desired, state, reason, drained } : undefined;
}
