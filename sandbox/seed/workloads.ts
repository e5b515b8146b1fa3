import { SIMULATE } from '@/sandbox/annotations';
import type { Labels, Manifest } from '@/sandbox/kube/object';
import type { ClusterName } from '@/sandbox/protocol';
import { roleLabel } from '@/sandbox/seed/shapes';
import { VERSION } from '@/sandbox/seed/templates';
import { type ClaimRequest, claimTemplateOf, DATA_MOUNTS } from '@/sandbox/storage/volumes';

export interface App {
  /** As namespace/name. */
  id: string;
  kind?: 'Deployment' | 'StatefulSet' | 'DaemonSet' | 'Job';
  image?: string;
  replicas?: number;
  /** CPU and memory. */
  requests?: [string, string];
  /** Limits equal to the requests. */
  guaranteed?: boolean;
  /** The role of the nodes that it prefers. */
  home?: string;
  budget?: { minAvailable: number } | { maxUnavailable: number };
  annotations?: Labels;
  podSpec?: object;
  /** For each pod of a StatefulSet. */
  volume?: ClaimRequest;
}

export const ONE_AT_A_TIME = { maxUnavailable: 1 };
const everywhere = {
  kind: 'DaemonSet',
  podSpec: { hostNetwork: true, tolerations: [{ operator: 'Exists' }] },
} as const;
const scratch = { volumes: [{ name: 'data', emptyDir: {} }] };

const SYSTEM: App[] = [
  { id: 'kube-system/kube-proxy', image: `registry.k8s.io/kube-proxy:${VERSION}`, ...everywhere },
  { id: 'kube-system/coredns', replicas: 2, requests: ['100m', '70Mi'], home: 'infra' },
];

const CRASH_LOG = `loading model from /models/current
connecting to feature-store.shop:6379
error: dial tcp: lookup feature-store.shop: no such host
fatal: cannot start without the feature store`;

const SMALL_CLUSTER: App[] = [
  ...SYSTEM,
  { id: 'web/frontend', replicas: 2, requests: ['250m', '256Mi'], budget: ONE_AT_A_TIME },
];

const APPS: Partial<Record<ClusterName, App[]>> = {
  management: [
    ...SYSTEM,
    { id: 'capi-system/capi-controller-manager', requests: ['100m', '256Mi'] },
    { id: 'capv-system/capv-controller-manager', requests: ['100m', '256Mi'] },
  ],
  production: [
    ...SYSTEM,
    {
      id: 'ingress/ingress-controller',
      replicas: 2,
      requests: ['500m', '512Mi'],
      home: 'infra',
      budget: ONE_AT_A_TIME,
    },
    {
      id: 'monitoring/prometheus',
      kind: 'StatefulSet',
      requests: ['1', '4Gi'],
      home: 'infra',
      podSpec: scratch,
    },
    { id: 'monitoring/grafana', requests: ['250m', '512Mi'], home: 'infra' },
    { id: 'monitoring/node-exporter', requests: ['50m', '64Mi'], ...everywhere },
    { id: 'shop/storefront', replicas: 4, requests: ['500m', '1Gi'], budget: ONE_AT_A_TIME },
    {
      id: 'shop/payments',
      replicas: 3,
      requests: ['500m', '1Gi'],
      guaranteed: true,
      budget: { minAvailable: 2 },
    },
    { id: 'shop/catalog', replicas: 2, requests: ['250m', '768Mi'] },
    { id: 'shop/postgres', kind: 'StatefulSet', replicas: 2, requests: ['1', '4Gi'], budget: ONE_AT_A_TIME },
    { id: 'shop/cache', kind: 'StatefulSet', requests: ['250m', '2Gi'], podSpec: scratch },
    { id: 'shop/migrate-schema', kind: 'Job', podSpec: { restartPolicy: 'Never' } },
    {
      id: 'shop/recommendations',
      requests: ['250m', '512Mi'],
      annotations: { [SIMULATE.pod]: 'crash', [SIMULATE.log]: CRASH_LOG },
    },
    {
      id: 'analytics/train-model',
      requests: ['2', '8Gi'],
      podSpec: { nodeSelector: { accelerator: 'a100' } },
    },
  ],
};

const appsOf = (cluster: ClusterName): App[] => APPS[cluster] ?? SMALL_CLUSTER;

function podTemplate(app: App, name: string): object {
  const { image = `registry.corp.example/${app.id}:1.4.2`, home = 'worker' } = app;
  const requests = app.requests && { cpu: app.requests[0], memory: app.requests[1] };
  const preference = { matchExpressions: [{ key: roleLabel(home), operator: 'Exists' }] };
  const nodeAffinity = { preferredDuringSchedulingIgnoredDuringExecution: [{ weight: 100, preference }] };
  return {
    metadata: { labels: { app: name }, annotations: app.annotations },
    spec: {
      containers: [
        {
          name,
          image,
          resources: { requests, limits: app.guaranteed ? requests : undefined },
          volumeMounts: app.volume && DATA_MOUNTS,
        },
      ],
      affinity: app.kind === 'DaemonSet' ? undefined : { nodeAffinity },
      ...app.podSpec,
    },
  };
}

export function manifestsOf(app: App): Manifest[] {
  const { kind = 'Deployment', replicas = 1, budget } = app;
  const [namespace = '', name = ''] = app.id.split('/');
  const metadata = { name, namespace };
  const selector = { matchLabels: { app: name } };
  const ownFields = {
    Deployment: { selector, replicas },
    StatefulSet: { selector, replicas, podManagementPolicy: 'Parallel', ...claimTemplateOf(app.volume) },
    DaemonSet: { selector },
    Job: {},
  };
  const spec = { ...ownFields[kind], template: podTemplate(app, name) };
  return [
    { apiVersion: 'v1', kind: 'Namespace', metadata: { name: namespace } },
    { apiVersion: kind === 'Job' ? 'batch/v1' : 'apps/v1', kind, metadata, spec },
    ...(budget
      ? [{ apiVersion: 'policy/v1', kind: 'PodDisruptionBudget', metadata, spec: { selector, ...budget } }]
      : []),
  ];
}

/** Namespaces repeat, each before the first object that needs it. */
export const workloadsOf = (cluster: ClusterName): Manifest[] => appsOf(cluster).flatMap(manifestsOf);

/** How many pods each app has, by its `app` label. A DaemonSet has one on every node. */
export const podCountsOf = (cluster: ClusterName, nodes: number): [string, number][] =>
  appsOf(cluster).map(({ id, kind, replicas = 1 }) => [
    id.replace(/.*\//, ''),
    kind === 'DaemonSet' ? nodes : replicas,
  ]);
