import type { StringMap } from './object';
import { listAt, numberAt, stringAt, stringMapAt, valueAt } from '@/lib/base/path';
import { preferencesOf, requiredTermsOf, type NodeTerm, type Preference } from './node-terms';
import { podRulesOf, templateRulesOf, type PodRules } from './pod-rules';
import { isSidecar, podRequests, templateRequests, type Resources } from './requests';
import { tolerationsOf, type Toleration } from './tolerations';

export interface HostPort {
  port: number;
  protocol: string;
  /** Left out for every address of the node. */
  ip?: string;
}

/** Disks that a pod names itself, without a claim. They may conflict with another pod's, or count against a limit. */
const INLINE_DISKS = [
  'awsElasticBlockStore',
  'azureDisk',
  'cinder',
  'gcePersistentDisk',
  'iscsi',
  'portworxVolume',
  'rbd',
];

/** What in a pod's spec also decides where it may run, and Nodedeck does not work out. */
const UNCHECKED = {
  'inline disks': (spec) =>
    listAt(spec, ['volumes']).some((volume) => INLINE_DISKS.some((source) => valueAt(volume, [source]))),
  'device claims': (spec) => listAt(spec, ['resourceClaims']).length > 0,
  'scheduling gates': (spec) => listAt(spec, ['schedulingGates']).length > 0,
  'another scheduler': (spec) =>
    (stringAt(spec, ['schedulerName']) || 'default-scheduler') !== 'default-scheduler',
} satisfies Record<string, (podSpec: unknown) => boolean>;

const UNCHECKED_NAMES = Object.keys(UNCHECKED) as (keyof typeof UNCHECKED)[];

/** The last four stand for objects that the caller may not read. */
export type Unchecked =
  keyof typeof UNCHECKED | 'volumes' | 'volume limits' | 'storage capacity' | 'namespace labels';

/** What a pod asks of a node. One is kept for every pod of a cluster, so absent parts are left out. */
export interface Demands extends PodRules {
  requests: Resources;
  nodeSelector?: StringMap;
  /** Required node affinity: one of the terms must match. */
  terms?: NodeTerm[];
  preferences?: Preference[];
  tolerations?: Toleration[];
  hostPorts?: HostPort[];
  /** Left out for 0, and in a template, which only names a PriorityClass. */
  priority?: number;
  /** Its `preemptionPolicy` is Never. */
  neverPreempts?: true;
  unchecked?: Unchecked[];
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

function demandsOf(podSpec: unknown, requests: Resources, rules: PodRules): Demands {
  const nodeSelector = stringMapAt(podSpec, ['nodeSelector']);
  const terms = requiredTermsOf(podSpec);
  const preferences = preferencesOf(podSpec);
  const tolerations = tolerationsOf(podSpec);
  const hostPorts = hostPortsOf(podSpec);
  const priority = numberAt(podSpec, ['priority']);
  const unchecked = UNCHECKED_NAMES.filter((name) => UNCHECKED[name](podSpec));
  return {
    requests,
    ...(Object.keys(nodeSelector).length > 0 && { nodeSelector }),
    ...(terms && { terms }),
    ...(preferences.length > 0 && { preferences }),
    ...(tolerations.length > 0 && { tolerations }),
    ...(hostPorts.length > 0 && { hostPorts }),
    ...rules,
    ...(!!priority && { priority }),
    ...(stringAt(podSpec, ['preemptionPolicy']) === 'Never' && { neverPreempts: true }),
    ...(unchecked.length > 0 && { unchecked }),
  };
}

/** Give the pod's status too, and a resize under way is counted. */
export function toDemands(podSpec: unknown, podStatus?: unknown, labels: StringMap = {}): Demands {
  return demandsOf(podSpec, podRequests(podSpec, podStatus), podRulesOf(podSpec, labels));
}

/** What the pods of a workload will ask, from the `spec` and the labels of its pod template. */
export function templateDemands(podSpec: unknown, labels: StringMap = {}): Demands {
  return demandsOf(podSpec, templateRequests(podSpec), templateRulesOf(podSpec, labels));
}
