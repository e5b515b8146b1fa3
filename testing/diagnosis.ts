// Small clusters written as plain objects, for the rules of diagnosis.
import { DEFAULT_DRAIN_POLICY, toDrainRule } from '@/lib/capi/drain';
import { groupsOf } from '@/lib/capi/group';
import { toMachine } from '@/lib/capi/machine';
import { toProviderMachine } from '@/lib/capi/provider-machine';
import { diagnoseCluster } from '@/lib/diagnosis/cluster';
import type { DiagnosisInput } from '@/lib/diagnosis/input';
import { toDiagnosisView } from '@/lib/features/diagnosis/diagnosis-view';
import { toBudget } from '@/lib/kube/budgets';
import { toClaim } from '@/lib/kube/claim';
import { toNode } from '@/lib/kube/node';
import type { KubeObject } from '@/lib/kube/object';
import { toPod } from '@/lib/kube/pod';
import { nodeSetOf } from '@/lib/capi/node-roster';
import { toVolume } from '@/lib/kube/volume';
import { mergeInto } from '@/sandbox/kube/json';

const NOW = Date.parse('2026-03-01T12:00:00Z');
const INFRASTRUCTURE = 'infrastructure.cluster.x-k8s.io';

export const ago = (minutes: number) => new Date(NOW - minutes * 60_000).toISOString();

export const condition = (type: string, status: string, reason = '', message = '', minutes = 40) => ({
  type,
  status,
  reason,
  message,
  lastTransitionTime: ago(minutes),
});

export function object(apiVersion: string, kind: string, name: string, ...patches: object[]) {
  const metadata = { name, uid: `${kind}/${name}`, namespace: 'fleet', creationTimestamp: ago(600) };
  return patches.reduce((merged, patch) => mergeInto(merged, structuredClone(patch)) as object, {
    apiVersion,
    kind,
    metadata,
  }) as KubeObject;
}

export const core = (kind: string, name: string, ...patches: object[]) =>
  object('cluster.x-k8s.io/v1beta2', kind, name, ...patches);

export const vm = (patch: object) => object(`${INFRASTRUCTURE}/v1beta1`, 'VSphereMachine', 'web-1', patch);

export const template = (name: string, spec: object) =>
  object(`${INFRASTRUCTURE}/v1beta2`, 'VSphereMachineTemplate', name, { spec: { template: { spec } } });

export function group(patch: object = {}, name = 'web') {
  const infrastructureRef = { apiGroup: INFRASTRUCTURE, kind: 'VSphereMachineTemplate', name };
  const spec = { clusterName: 'prod', replicas: 1, template: { spec: { infrastructureRef } } };
  return core('MachineDeployment', name, { spec }, patch);
}

export const machineSet = (patch: object) =>
  core(
    'MachineSet',
    'web-a',
    {
      metadata: { ownerReferences: [{ uid: 'MachineDeployment/web', controller: true }] },
      spec: { replicas: 1 },
    },
    patch,
  );

/** `web-1` of the group `web`. */
export function machine(...patches: object[]) {
  const infrastructureRef = { apiGroup: INFRASTRUCTURE, kind: 'VSphereMachine', name: 'web-1' };
  const metadata = { labels: { 'cluster.x-k8s.io/deployment-name': 'web' } };
  return core('Machine', 'web-1', { metadata, spec: { clusterName: 'prod', infrastructureRef } }, ...patches);
}

export const JOINED = {
  spec: { providerID: 'vsphere://1' },
  status: { nodeRef: { name: 'web-1' }, conditions: [condition('NodeReady', 'True')] },
};

export const node = (patch: object = {}) =>
  object(
    'v1',
    'Node',
    'web-1',
    {
      spec: { providerID: 'vsphere://1' },
      status: {
        conditions: [condition('Ready', 'True')],
        allocatable: { cpu: '2', memory: '8Gi', pods: '110' },
      },
    },
    patch,
  );

export const pod = (name: string, spec: object = {}, patch: object = {}) =>
  object(
    'v1',
    'Pod',
    name,
    {
      metadata: { namespace: 'shop' },
      spec: { containers: [{ name: 'app' }], ...spec },
      status: { phase: 'Pending' },
    },
    patch,
  );

export const asking = (requests: object) => ({ containers: [{ name: 'app', resources: { requests } }] });

/** A Cluster and a group `web` are added where the objects have none. */
export function factsOf(given: KubeObject[], overrides: Partial<DiagnosisInput> = {}): DiagnosisInput {
  const ofKind = (kind: string) => given.filter((each) => each.kind === kind);
  const [cluster = core('Cluster', 'prod')] = ofKind('Cluster');
  const objects = ofKind('MachineDeployment').length > 0 ? given : [...given, group()];
  const pods = ofKind('Pod').map(toPod);
  return {
    groups: groupsOf(cluster, objects),
    objects,
    machines: ofKind('Machine').map(toMachine),
    machineSets: ofKind('MachineSet'),
    nodes: nodeSetOf(ofKind('Node').map(toNode)),
    pod: (namespace, name) => pods.find((each) => each.namespace === namespace && each.name === name),
    podsOn: (name) => pods.filter((each) => (each.node ?? '') === name),
    podsIn: (name) => pods.filter(({ namespace }) => namespace === name),
    parentOf: ({ owner }) => owner,
    budget: (namespace, name) =>
      ofKind('PodDisruptionBudget')
        .map(toBudget)
        .find(({ id }) => id === `${namespace}/${name}`),
    drainPolicy: { ...DEFAULT_DRAIN_POLICY, rules: ofKind('MachineDrainRule').map(toDrainRule) },
    storage: {
      claims: ofKind('PersistentVolumeClaim').map(toClaim),
      volumes: ofKind('PersistentVolume').map(toVolume),
      classes: [],
      csiNodes: [],
      csiDrivers: [],
      capacities: [],
    },
    namespaces: [],
    providerMachine: ({ kind, name }) =>
      ofKind(kind)
        .filter(({ metadata }) => metadata.name === name)
        .map(toProviderMachine)[0],
    isMissing: () => false,
    backoffs: [],
    readErrors: [],
    now: NOW,
    ...overrides,
  };
}

/** Each diagnosis with its data and its sentences. */
export const diagnose = (...args: Parameters<typeof factsOf>) =>
  diagnoseCluster(factsOf(...args)).map(toDiagnosisView);
