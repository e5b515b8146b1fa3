/** The objects of a workload, from a few facts. Its pods are `api-0`, `api-1` and so on. */
import type { Fields } from '@/lib/base/path';
import type { KubeObject, StringMap } from '@/lib/kube/object';
import { boundVolume, mounting } from '@/testing/volumes';

export interface BudgetFacts {
  /** How many disruptions it allows now. */
  allows: number;
  /** That of the workload, unless given. */
  name?: string;
  spec?: Fields;
}

export interface WorkloadFacts {
  name: string;
  /** `shop`, unless given. */
  namespace?: string;
  /** A Deployment, unless given. `Pod` has no controller. */
  kind?: 'Deployment' | 'StatefulSet' | 'DaemonSet' | 'Job' | 'Pod';
  /** The node of each pod. The empty name is for a pod that is Pending. */
  on: string[];
  /** What each pod requests. */
  cpu?: number;
  /** How many of the pods, counted from the first, are not ready. */
  unready?: number;
  phase?: string;
  /** Added to the `metadata` of the pod with that index. */
  podMetadata?: Record<number, Fields>;
  podManagementPolicy?: 'OrderedReady' | 'Parallel';
  labels?: StringMap;
  /** Added to each pod's `spec`: volumes, tolerations, affinity and the like. */
  podSpec?: Fields;
  budgets?: BudgetFacts[];
  /** Gives each pod the claim `data-POD`, bound to a volume with this `spec`. */
  volume?: (node: string) => Fields;
}

function podSpecOf({ cpu = 1, podSpec }: WorkloadFacts): Fields {
  return { containers: [{ name: 'main', resources: { requests: { cpu: `${cpu}` } } }], ...podSpec };
}

function uidOf({ kind = 'Deployment', namespace = 'shop', name }: WorkloadFacts): string {
  return `${kind}-${namespace}-${name}`;
}

/** They are owned by the workload itself, as if the ReplicaSet between had been looked up. */
export function podObjects(workload: WorkloadFacts): KubeObject[] {
  const {
    name,
    namespace = 'shop',
    kind = 'Deployment',
    on,
    unready = 0,
    phase = 'Running',
    labels,
  } = workload;
  const owner = { apiVersion: 'apps/v1', kind, name, uid: uidOf(workload), controller: true };
  return on.map((nodeName, index) => ({
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: {
      name: `${name}-${index}`,
      namespace,
      uid: `${uidOf(workload)}-${index}`,
      labels: { app: name, ...labels },
      ownerReferences: kind === 'Pod' ? [] : [owner],
      ...workload.podMetadata?.[index],
    },
    spec: {
      ...podSpecOf(workload),
      ...(workload.volume && mounting(`data-${name}-${index}`)),
      ...(nodeName && { nodeName }),
    },
    status: {
      phase: nodeName ? phase : 'Pending',
      conditions: [{ type: 'Ready', status: nodeName && index >= unready ? 'True' : 'False' }],
    },
  }));
}

export function claimObjects({ name, namespace = 'shop', on, volume }: WorkloadFacts): KubeObject[] {
  return on.flatMap((node, index) =>
    volume ? boundVolume(`${namespace}/data-${name}-${index}`, volume(node)) : [],
  );
}

export function budgetObjects({
  name: app,
  namespace = 'shop',
  on,
  unready = 0,
  budgets = [],
}: WorkloadFacts): KubeObject[] {
  const healthy = on.filter((node, index) => node && index >= unready).length;
  return budgets.map(({ allows, name = app, spec }) => ({
    apiVersion: 'policy/v1',
    kind: 'PodDisruptionBudget',
    metadata: { name, namespace },
    spec: { selector: { matchLabels: { app } }, ...spec },
    status: {
      disruptionsAllowed: allows,
      currentHealthy: healthy,
      desiredHealthy: allows > 0 ? Math.max(healthy - allows, 0) : on.length,
      expectedPods: on.length,
    },
  }));
}

export function controllerObjects(workload: WorkloadFacts): KubeObject[] {
  const { name, namespace = 'shop', kind, podManagementPolicy } = workload;
  if (kind !== 'DaemonSet' && kind !== 'StatefulSet') return [];
  const metadata = { name, namespace, uid: uidOf(workload) };
  return [
    {
      apiVersion: 'apps/v1',
      kind,
      metadata,
      spec: { podManagementPolicy, template: { spec: podSpecOf(workload) } },
    },
  ];
}
