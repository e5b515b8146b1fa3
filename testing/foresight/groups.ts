/** The objects of a node group, from a few facts. Machine `web-1` of group `web` runs the node `web-1`. */
import { merge, range } from 'es-toolkit';
import type { Fields } from '@/lib/base/path';
import { ANNOTATION, LABEL } from '@/lib/capi/api';
import type { KubeObject, StringMap } from '@/lib/kube/object';
import type { Taint } from '@/lib/kube/taints';

export const CLUSTER_REF = { namespace: 'fleet', name: 'prod' };
export const VERSION = 'v1.34.0';
export const CREATED_AT = '2026-01-01T00:00:00Z';
const CORE_API = 'cluster.x-k8s.io/v1beta2';

export interface MachineFacts {
  ready?: boolean;
  /** It is of the MachineSet that has the image `old`. */
  outdated?: boolean;
  deleting?: boolean;
  markedForDeletion?: boolean;
  hasNode?: boolean;
  zone?: string;
  createdAt?: string;
  annotations?: StringMap;
  /** Further conditions, such as the step at which its deletion waits. */
  conditions?: Fields[];
}

export interface GroupFacts {
  name: string;
  kind?: 'MachineDeployment' | 'MachinePool' | 'KubeadmControlPlane';
  /** Two, unless given. */
  machines?: number | MachineFacts[];
  /** As many as it has machines, unless given. */
  replicas?: number;
  /** Another size or image is another machine template. A template with `cpus: null` does not tell its size. */
  cpus?: number | null;
  memoryGiB?: number;
  image?: string;
  version?: string;
  /** Cluster API keeps these on the nodes. */
  labels?: StringMap;
  taints?: Taint[];
  /** Someone has put these on today's nodes by hand. */
  manualLabels?: StringMap;
  autoscalesTo?: number;
  annotations?: StringMap;
  /** Its machine template does not exist. */
  lacksTemplate?: boolean;
  /** Merged into a MachineHealthCheck that finds a node unhealthy which has been NotReady for five minutes. */
  healthCheck?: Fields;
  /** Merged into the group's `spec`. */
  spec?: Fields;
}

function machineFactsOf({ machines = 2 }: GroupFacts): MachineFacts[] {
  return Array.isArray(machines) ? machines : range(machines).map(() => ({}));
}

function managed(apiVersion: string, kind: string, name: string, fields: Fields): KubeObject {
  const metadata = {
    name,
    namespace: CLUSTER_REF.namespace,
    uid: `${kind}-${name}`,
    creationTimestamp: CREATED_AT,
  };
  return merge({ apiVersion, kind, metadata }, fields);
}

function ownedBy(kind: string, name: string): Fields {
  return {
    ownerReferences: [{ apiVersion: CORE_API, kind, name, uid: `${kind}-${name}`, controller: true }],
  };
}

function machineTemplate({ name, cpus = 4, memoryGiB = 8, image = 'current' }: GroupFacts): KubeObject {
  const size = cpus === null ? {} : { numCPUs: cpus, memoryMiB: memoryGiB * 1024 };
  const templateName = [name, cpus, memoryGiB, image].join('-');
  return managed('infrastructure.cluster.x-k8s.io/v1beta1', 'VSphereMachineTemplate', templateName, {
    spec: { template: { spec: { template: image, ...size } } },
  });
}

function machineSpec(group: GroupFacts): Fields {
  const { kind, metadata } = machineTemplate(group);
  return {
    version: group.version ?? VERSION,
    infrastructureRef: { apiGroup: 'infrastructure.cluster.x-k8s.io', kind, name: metadata.name },
    bootstrap: {
      configRef: { apiGroup: 'bootstrap.cluster.x-k8s.io', kind: 'KubeadmConfigTemplate', name: group.name },
    },
    taints: (group.taints ?? []).map((taint) => ({ ...taint, propagation: 'Always' })),
  };
}

function groupObject(group: GroupFacts): KubeObject {
  const { name, kind = 'MachineDeployment', labels = {}, version = VERSION, autoscalesTo, spec = {} } = group;
  const replicas = group.replicas ?? machineFactsOf(group).filter(({ deleting }) => !deleting).length;
  const autoscaling = autoscalesTo && {
    [ANNOTATION.autoscalerMin]: '1',
    [ANNOTATION.autoscalerMax]: `${autoscalesTo}`,
  };
  const metadata = { annotations: { ...autoscaling, ...group.annotations } };
  const template = { metadata: { labels: { ...labels } }, spec: machineSpec(group) };
  const object =
    kind === 'KubeadmControlPlane'
      ? managed(`controlplane.${CORE_API}`, kind, name, {
          spec: { replicas, version, machineTemplate: template },
          status: { version: VERSION },
        })
      : managed(CORE_API, kind, name, { spec: { clusterName: CLUSTER_REF.name, replicas, template } });
  return merge(object, { metadata, spec });
}

function healthCheck({ name, healthCheck: fields = {} }: GroupFacts): KubeObject {
  const spec = {
    clusterName: CLUSTER_REF.name,
    selector: { matchLabels: { [LABEL.deployment]: name } },
    checks: { unhealthyNodeConditions: [{ type: 'Ready', status: 'False', timeoutSeconds: 300 }] },
  };
  return merge(managed(CORE_API, 'MachineHealthCheck', name, { spec }), fields);
}

/** What a change to the group writes. */
export function groupObjects(group: GroupFacts): KubeObject[] {
  const bootstrap = managed(`bootstrap.${CORE_API}`, 'KubeadmConfigTemplate', group.name, {
    spec: { template: { spec: {} } },
  });
  return [
    ...(group.lacksTemplate ? [] : [machineTemplate(group)]),
    bootstrap,
    groupObject(group),
    ...(group.healthCheck ? [healthCheck(group)] : []),
  ];
}

export function clusterObject(groups: GroupFacts[], frozen = false): KubeObject {
  const plane = groups.find(({ kind }) => kind === 'KubeadmControlPlane');
  const controlPlaneRef = plane && {
    apiGroup: 'controlplane.cluster.x-k8s.io',
    kind: plane.kind,
    name: plane.name,
  };
  return managed(CORE_API, 'Cluster', CLUSTER_REF.name, { spec: { paused: frozen, controlPlaneRef } });
}

export function machineSetObjects(group: GroupFacts): KubeObject[] {
  const { name, kind = 'MachineDeployment' } = group;
  const machineSet = (suffix: string, facts: GroupFacts): KubeObject =>
    managed(CORE_API, 'MachineSet', `${name}-${suffix}`, {
      metadata: ownedBy(kind, name),
      spec: { template: { spec: machineSpec(facts) } },
    });
  return kind === 'MachineDeployment'
    ? [machineSet('current', group), machineSet('old', { ...group, image: 'old' })]
    : [];
}

const condition = (type: string, holds: boolean): Fields => ({
  type,
  status: holds ? 'True' : 'False',
  lastTransitionTime: CREATED_AT,
});

export function machineObjects(group: GroupFacts): KubeObject[] {
  const { kind = 'MachineDeployment', version = VERSION } = group;
  const label = {
    MachineDeployment: LABEL.deployment,
    MachinePool: LABEL.pool,
    KubeadmControlPlane: LABEL.controlPlane,
  };
  return machineFactsOf(group).map((facts, index) => {
    const { ready = true, hasNode = true, outdated = false, createdAt = CREATED_AT } = facts;
    const name = `${group.name}-${index + 1}`;
    return managed(CORE_API, 'Machine', name, {
      metadata: {
        creationTimestamp: createdAt,
        labels: { [label[kind]]: group.name },
        finalizers: ['machine.cluster.x-k8s.io'],
        ...(facts.deleting && { deletionTimestamp: CREATED_AT }),
        annotations: {
          ...facts.annotations,
          ...(facts.markedForDeletion && { [ANNOTATION.deleteMachine]: '' }),
        },
        ...(kind === 'MachineDeployment' &&
          ownedBy('MachineSet', `${group.name}-${outdated ? 'old' : 'current'}`)),
      },
      spec: { clusterName: CLUSTER_REF.name, version },
      status: {
        ...(hasNode && { nodeRef: { name } }),
        conditions: [
          condition('NodeReady', ready),
          condition('UpToDate', !outdated),
          ...(facts.conditions ?? []),
        ],
      },
    });
  });
}

/** A node has all of its machine for pods. */
export function nodeObjects(group: GroupFacts): KubeObject[] {
  const { cpus, memoryGiB = 8, labels = {}, manualLabels, taints = [] } = group;
  const resources = { cpu: `${cpus ?? 4}`, memory: `${memoryGiB}Gi`, pods: '110' };
  return machineFactsOf(group).flatMap(({ hasNode = true, ready = true, zone }, index) => {
    if (!hasNode) return [];
    const name = `${group.name}-${index + 1}`;
    return {
      apiVersion: 'v1',
      kind: 'Node',
      metadata: {
        name,
        uid: `Node-${name}`,
        labels: {
          'kubernetes.io/hostname': name,
          ...(zone && { 'topology.kubernetes.io/zone': zone }),
          ...labels,
          ...manualLabels,
        },
      },
      spec: { taints },
      status: { capacity: resources, allocatable: resources, conditions: [condition('Ready', ready)] },
    };
  });
}
