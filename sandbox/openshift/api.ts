// The fields of the Machine Config Operator's kinds that its simulator uses.
import type { Condition } from '@/sandbox/kube/conditions';
import type { JsonObject } from '@/sandbox/kube/json';
import type { KubeObject } from '@/sandbox/kube/object';
import { isEmptySelector, matches, type Selector } from '@/sandbox/kube/selector';

export const GROUP = 'machineconfiguration.openshift.io';
export const KINDS = ['MachineConfigPool', 'MachineConfig', 'KubeletConfig'];
export const KUBELET_FILE = '/etc/kubernetes/kubelet.conf';

/** The operator keeps the system reserve apart from the kubelet's other settings. */
export const RESERVE_FILE = '/etc/node-sizing-enabled.env';

export const key = (name: string): string => `${GROUP}/${name}`;
export const GENERATED = {
  [key('generated-by-controller-version')]: '4f1c9e07b2d85a6630e1c7d94b58a2f06e3d71c5',
};

interface Configuration {
  name?: string;
  source?: { apiVersion: string; kind: string; name: string }[];
}

export interface Pool extends KubeObject {
  spec: {
    nodeSelector?: Selector;
    machineConfigSelector?: Selector;
    paused?: boolean;
    maxUnavailable?: number | string;
    configuration?: Configuration;
  };
  status?: { configuration?: Configuration; conditions?: Condition[]; [counter: string]: unknown };
}

export interface IgnitionFile {
  path: string;
  mode: number;
  contents: { source: string };
}

export interface MachineConfig extends KubeObject {
  spec: {
    config?: {
      ignition: { version: string };
      storage?: { files?: IgnitionFile[] };
      systemd?: { units?: { name: string; enabled?: boolean; contents?: string }[] };
      passwd?: JsonObject;
    };
    kernelArguments?: string[];
    osImageURL?: string;
  };
}

export interface KubeletConfig extends KubeObject {
  spec: { machineConfigPoolSelector?: Selector; kubeletConfig?: JsonObject; autoSizingReserved?: boolean };
  status?: { conditions?: Condition[]; observedGeneration?: number };
}

export const IGNITION = { version: '3.4.0' };

export const selects = (selector: Selector | undefined, { metadata }: KubeObject): boolean =>
  !isEmptySelector(selector) && matches(selector, metadata.labels);

export const file = (path: string, text: string): IgnitionFile => ({
  path,
  mode: 0o644,
  contents: { source: `data:,${encodeURIComponent(text)}` },
});

export const textOf = ({ contents }: IgnitionFile): string =>
  decodeURIComponent(contents.source.slice('data:,'.length));

export const KUBELET_DEFAULTS = {
  maxPods: 250,
  podPidsLimit: 4096,
  containerLogMaxSize: '50Mi',
};

const RESERVE_VARIABLES = {
  cpu: 'SYSTEM_RESERVED_CPU',
  memory: 'SYSTEM_RESERVED_MEMORY',
  'ephemeral-storage': 'SYSTEM_RESERVED_ES',
};

export function reserveFile(reserved: JsonObject = {}, automatic = false): IgnitionFile {
  const lines = Object.entries(RESERVE_VARIABLES).map(
    ([resource, variable]) =>
      `${variable}=${String(reserved[resource] ?? (resource === 'cpu' ? '500m' : '1Gi'))}\n`,
  );
  return file(RESERVE_FILE, `NODE_SIZING_ENABLED=${automatic}\n${lines.join('')}`);
}

export function reservedIn(reserve: IgnitionFile): JsonObject {
  const valueOf = (variable: string): string =>
    new RegExp(`${variable}=(.*)`).exec(textOf(reserve))?.[1] ?? '0';
  return Object.fromEntries(
    Object.entries(RESERVE_VARIABLES).map(([resource, variable]) => [resource, valueOf(variable)]),
  );
}
