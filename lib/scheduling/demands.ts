import type { StringMap } from '@/lib/kube/object';
import { listAt, numberAt, stringAt, stringMapAt, valueAt } from '@/lib/kube/path';
import { preferencesOf, requiredTermsOf, type NodeTerm, type Preference } from './node-terms';
import { isSidecar, podRequests, templateRequests, type Resources } from './requests';
import { tolerationsOf, type Toleration } from './tolerations';

export interface HostPort {
  port: number;
  protocol: string;
  /** Left out for every address of the node. */
  ip?: string;
}

const REQUIRED = 'requiredDuringSchedulingIgnoredDuringExecution';

/** What also decides where a pod may run, and Nodedeck does not work out. */
const UNCHECKED = {
  'pod affinity': (spec) => listAt(spec, ['affinity', 'podAffinity', REQUIRED]).length > 0,
  'pod anti-affinity': (spec) => listAt(spec, ['affinity', 'podAntiAffinity', REQUIRED]).length > 0,
  'topology spread': (spec) =>
    listAt(spec, ['topologySpreadConstraints']).some(
      (constraint) => stringAt(constraint, ['whenUnsatisfiable']) !== 'ScheduleAnyway',
    ),
  volumes: (spec) => listAt(spec, ['volumes']).some(isAttached),
  'device claims': (spec) => listAt(spec, ['resourceClaims']).length > 0,
  'scheduling gates': (spec) => listAt(spec, ['schedulingGates']).length > 0,
  'another scheduler': (spec) =>
    (stringAt(spec, ['schedulerName']) || 'default-scheduler') !== 'default-scheduler',
} satisfies Record<string, (podSpec: unknown) => boolean>;

export type Unchecked = keyof typeof UNCHECKED;

/** What a pod asks of a node. One is kept for every pod of a cluster, so absent parts are left out. */
export interface Demands {
  requests: Resources;
  nodeSelector?: StringMap;
  /** Required node affinity: one of the terms must match. */
  terms?: NodeTerm[];
  preferences?: Preference[];
  tolerations?: Toleration[];
  hostPorts?: HostPort[];
  unchecked?: Unchecked[];
}

/** Volume sources that every node can mount. Any other may tie a pod to a zone, or count against a limit. */
const MOUNTED_ANYWHERE = new Set([
  'name',
  'configMap',
  'downwardAPI',
  'emptyDir',
  'hostPath',
  'image',
  'nfs',
  'projected',
  'secret',
]);

function isAttached(volume: unknown): boolean {
  return Object.keys(volume ?? {}).some((source) => !MOUNTED_ANYWHERE.has(source));
}

function hostPortsOf(podSpec: unknown): HostPort[] {
  const onHostNetwork = valueAt(podSpec, ['hostNetwork']) === true;
  return [...listAt(podSpec, ['initContainers']).filter(isSidecar), ...listAt(podSpec, ['containers'])]
    .flatMap((container) => listAt(container, ['ports']))
    .flatMap((entry) => {
      const port = numberAt(entry, ['hostPort']) || (onHostNetwork && numberAt(entry, ['containerPort']));
      const ip = stringAt(entry, ['hostIP']);
      const protocol = stringAt(entry, ['protocol']) || 'TCP';
      return port ? { port, protocol, ...(ip && ip !== '0.0.0.0' && { ip }) } : [];
    });
}

function demandsOf(podSpec: unknown, requests: Resources): Demands {
  const nodeSelector = stringMapAt(podSpec, ['nodeSelector']);
  const terms = requiredTermsOf(podSpec);
  const preferences = preferencesOf(podSpec);
  const tolerations = tolerationsOf(podSpec);
  const hostPorts = hostPortsOf(podSpec);
  const unchecked = (Object.keys(UNCHECKED) as Unchecked[]).filter((name) => UNCHECKED[name](podSpec));
  return {
    requests,
    ...(Object.keys(nodeSelector).length > 0 && { nodeSelector }),
    ...(terms && { terms }),
    ...(preferences.length > 0 && { preferences }),
    ...(tolerations.length > 0 && { tolerations }),
    ...(hostPorts.length > 0 && { hostPorts }),
    ...(unchecked.length > 0 && { unchecked }),
  };
}

/** Give the pod's status too, and a resize under way is counted. */
export function toDemands(podSpec: unknown, podStatus?: unknown): Demands {
  return demandsOf(podSpec, podRequests(podSpec, podStatus));
}

/** What the pods of a workload will ask, from the `spec` of its pod template. */
export function templateDemands(podSpec: unknown): Demands {
  return demandsOf(podSpec, templateRequests(podSpec));
}
