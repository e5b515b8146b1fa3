// Small workloads that run only on the nodes of one group.
import { type ClaimRequest, claimTemplateOf, DATA_MOUNTS } from '@/sandbox/storage/volumes';
import { waitFor } from '@/sandbox/wait';
import type { AdminClient, Stored } from '@/testing/admin-client';
import { conditionOf, type GroupOptions } from '@/testing/groups';

export const HOME = 'node.cluster.x-k8s.io/home';

export interface App {
  name: string;
  kind?: 'Deployment' | 'StatefulSet' | 'DaemonSet' | 'Pod';
  replicas?: number;
  cpu?: string;
  memory?: string;
  /** The spec of each budget on it, less the selector. */
  budgets?: object[];
  /** Node labels that it needs besides its home's. */
  needs?: Record<string, string>;
  podSpec?: object;
  /** Labels of its pods besides `app`. */
  labels?: Record<string, string>;
  /** Gives each pod of a StatefulSet the claim `data-POD`. */
  volume?: ClaimRequest;
}

export const EMPTY_DIR = { volumes: [{ name: 'data', emptyDir: {} }] };

/** A database with a volume for each pod. The class `local` pins a volume to its node, and `zonal` to its zone. */
export const database = (name: string, storageClass: string, more: Partial<App> = {}): App => ({
  name,
  kind: 'StatefulSet',
  volume: { storageClass, size: '500Gi' },
  ...more,
});

/** A `podSpec` that keeps the pods of an app on different nodes. */
export const oneOnEachNode = (app: string): object => ({
  affinity: {
    podAntiAffinity: {
      requiredDuringSchedulingIgnoredDuringExecution: [
        { topologyKey: 'kubernetes.io/hostname', labelSelector: { matchLabels: { app } } },
      ],
    },
  },
});

/** A group whose nodes the apps of the namespace `home` ask for. */
export function homeGroup(
  home: string,
  labels: Record<string, string> = {},
  spec: object = {},
): GroupOptions {
  return {
    name: home,
    patch: { spec: { ...spec, template: { metadata: { labels: { [HOME]: home, ...labels } } } } },
  };
}

function manifestsOf(home: string, app: App): Stored[] {
  const { name, kind = 'Deployment', replicas = 1, cpu, memory, budgets = [] } = app;
  const labels = { app: name, ...app.labels };
  const selector = { matchLabels: { app: name } };
  const metadata = { name, namespace: home, labels };
  const spec = {
    nodeSelector: { [HOME]: home, ...app.needs },
    containers: [
      {
        name: 'app',
        image: 'app:1',
        resources: { requests: { cpu, memory } },
        volumeMounts: app.volume && DATA_MOUNTS,
      },
    ],
    ...app.podSpec,
  };
  const own = {
    Deployment: { replicas },
    StatefulSet: { replicas, podManagementPolicy: 'Parallel', ...claimTemplateOf(app.volume) },
    DaemonSet: {},
  };
  return [
    kind === 'Pod'
      ? { apiVersion: 'v1', kind, metadata, spec }
      : {
          apiVersion: 'apps/v1',
          kind,
          metadata,
          spec: { ...own[kind], selector, template: { metadata: { labels }, spec } },
        },
    ...budgets.map((budget, index) => ({
      apiVersion: 'policy/v1',
      kind: 'PodDisruptionBudget',
      metadata: { name: index === 0 ? name : `${name}-${index + 1}`, namespace: home },
      spec: { selector, ...budget },
    })),
  ];
}

const isReady = (pod: Stored): boolean => conditionOf(pod, 'Ready')?.status === 'True';
const isUnschedulable = (pod: Stored): boolean =>
  !pod.spec.nodeName && conditionOf(pod, 'PodScheduled')?.reason === 'Unschedulable';

/** The namespace's pods once each is ready or has been turned down, and every budget has counted them. */
async function settledPods(workload: AdminClient, home: string, apps: App[]): Promise<Stored[] | undefined> {
  const pods = await workload.list('v1', 'Pod', { namespace: home });
  const budgets = await workload.list('policy/v1', 'PodDisruptionBudget', { namespace: home });
  const podsOf = (name: string) => pods.filter(({ metadata }) => metadata.labels?.app === name);
  const complete = apps.every(
    ({ name, kind, replicas = 1 }) =>
      kind === 'Pod' || kind === 'DaemonSet' || podsOf(name).length === replicas,
  );
  const uncounted = budgets.filter(
    ({ spec, status }) =>
      !status.observedGeneration ||
      status.currentHealthy !== podsOf(spec.selector.matchLabels.app).filter(isReady).length,
  );
  // When a pod changes, the disruption controller recounts only one of its budgets. A touch recounts the other.
  for (const { apiVersion, kind, metadata } of uncounted) {
    const touch = { metadata: { annotations: { touched: `${Date.now()}` } } };
    await workload.patch(apiVersion, kind, metadata.name, touch, { namespace: home });
  }
  const still = pods.every(
    (pod) => !pod.metadata.deletionTimestamp && (isReady(pod) || isUnschedulable(pod)),
  );
  return complete && uncounted.length === 0 && still ? pods : undefined;
}

export async function deployApps(workload: AdminClient, home: string, apps: App[]): Promise<Stored[]> {
  await workload.create({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: home } });
  return addApps(workload, home, apps);
}

/** To a namespace that exists. */
export async function addApps(workload: AdminClient, home: string, apps: App[]): Promise<Stored[]> {
  for (const manifest of apps.flatMap((app) => manifestsOf(home, app))) await workload.create(manifest);
  return waitFor(`the apps of ${home}`, async () => {
    const pods = await settledPods(workload, home, apps);
    return apps.every(({ name }) => pods?.some(({ metadata }) => metadata.labels?.app === name))
      ? pods
      : undefined;
  });
}

export const removeApps = (workload: AdminClient, home: string) => workload.delete('v1', 'Namespace', home);
