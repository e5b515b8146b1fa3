/** Pods as a Deployment behind a service mesh has them. */
import { createHash } from 'node:crypto';
import type { KubeObject } from '@/sandbox/kube/object';
import { namespaceName, nodeName, PODS_PER_WORKLOAD, suffix } from './shape';

export const APPS = ['checkout', 'search', 'billing', 'catalog', 'gateway', 'mailer', 'reports'];

const STARTED = '2026-01-05T08:00:00Z';
/** Always of one length. */
const addressOf = (network: string, index: number): string =>
  [network, ...[10_000, 100, 1].map((unit) => 100 + (Math.floor(index / unit) % 100))].join('.');
const digest = (text: string): string => createHash('sha256').update(text).digest('hex');
const uidOf = (text: string): string =>
  digest(text).replace(/^(.{8})(.{4})(.{4})(.{4})(.{12}).*/, '$1-$2-$3-$4-$5');

interface Workload {
  app: string;
  hash: string;
  namespace: string;
}

function workloadOf(index: number): Workload {
  const app = `${APPS[index % APPS.length]}-${index}`;
  return { app, hash: digest(app).slice(0, 10), namespace: namespaceName(index) };
}

const labelsOf = ({ app, hash }: Workload): Record<string, string> => ({
  'app.kubernetes.io/name': app,
  'app.kubernetes.io/version': '2.14.3',
  'app.kubernetes.io/managed-by': 'Helm',
  'pod-template-hash': hash,
});

function container(name: string, port: number, cpu: number): object {
  const probe = (path: string): object => ({ httpGet: { path, port }, initialDelaySeconds: 5 });
  return {
    name,
    image: `registry.corp.example/platform/${name}:2.14.3`,
    ports: [{ name: `http-${port}`, containerPort: port }],
    env: [
      { name: 'LOG_LEVEL', value: 'info' },
      { name: 'OTEL_EXPORTER_OTLP_ENDPOINT', value: 'http://collector.observability.svc:4317' },
      { name: 'POD_NAME', valueFrom: { fieldRef: { fieldPath: 'metadata.name' } } },
      { name: 'DATABASE_URL', valueFrom: { secretKeyRef: { name, key: 'url' } } },
    ],
    resources: { requests: { cpu: `${cpu}m`, memory: `${cpu * 2}Mi` }, limits: { memory: '1Gi' } },
    readinessProbe: probe('/readyz'),
    livenessProbe: probe('/healthz'),
    volumeMounts: [{ name: 'config', mountPath: '/etc/app', readOnly: true }],
  };
}

function spreadOf(workload: number): object[] {
  const labelSelector = { matchLabels: { 'app.kubernetes.io/name': workloadOf(workload).app } };
  return ['topology.kubernetes.io/zone', 'kubernetes.io/hostname'].map((topologyKey) => ({
    topologyKey,
    labelSelector,
    maxSkew: 1,
    whenUnsatisfiable: 'DoNotSchedule',
  }));
}

const specOf = (workload: number): object => ({
  containers: [
    container(workloadOf(workload).app, 8080, 50 + (workload % 20) * 5),
    container('proxy', 15_001, 20),
  ],
  volumes: [{ name: 'config', configMap: { name: workloadOf(workload).app } }],
  topologySpreadConstraints: workload % 2 === 0 ? spreadOf(workload) : undefined,
});

export function replicaSet(index: number): KubeObject {
  const workload = workloadOf(index);
  const { app, hash, namespace } = workload;
  const labels = labelsOf(workload);
  const owner = { apiVersion: 'apps/v1', kind: 'Deployment', name: app, uid: uidOf(app), controller: true };
  return {
    apiVersion: 'apps/v1',
    kind: 'ReplicaSet',
    metadata: { name: `${app}-${hash}`, namespace, labels, ownerReferences: [owner] },
    spec: {
      replicas: PODS_PER_WORKLOAD,
      selector: { matchLabels: labels },
      template: { metadata: { labels }, spec: specOf(index) },
    },
  };
}

export function podId(index: number): { name: string; namespace: string } {
  const { app, hash, namespace } = workloadOf(Math.floor(index / PODS_PER_WORKLOAD));
  return { name: `${app}-${hash}-${suffix(index)}`, namespace };
}

export function pod(index: number, nodes: number, owner: KubeObject): KubeObject {
  const workload = Math.floor(index / PODS_PER_WORKLOAD);
  const { apiVersion, kind, metadata } = owner;
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: {
      ...podId(index),
      labels: labelsOf(workloadOf(workload)),
      annotations: { 'checksum/config': digest(`${workload}`), 'prometheus.io/scrape': 'true' },
      ownerReferences: [{ apiVersion, kind, name: metadata.name, uid: metadata.uid ?? '', controller: true }],
    },
    spec: { ...specOf(workload), nodeName: nodeName(index % nodes) },
  };
}

export function podStatus(index: number, nodes: number): object {
  const { app } = workloadOf(Math.floor(index / PODS_PER_WORKLOAD));
  const podIP = addressOf('10', index);
  const conditions = ['PodReadyToStartContainers', 'Initialized', 'Ready', 'ContainersReady', 'PodScheduled'];
  return {
    phase: 'Running',
    startTime: STARTED,
    hostIP: addressOf('172', index % nodes),
    podIP,
    podIPs: [{ ip: podIP }],
    conditions: conditions.map((type) => ({ type, status: 'True', lastTransitionTime: STARTED })),
    containerStatuses: [app, 'proxy'].map((name) => ({
      name,
      image: `registry.corp.example/platform/${name}:2.14.3`,
      imageID: `registry.corp.example/platform/${name}@sha256:${digest(name)}`,
      containerID: `containerd://${name === app ? digest(`a${index}`) : digest(`b${index}`)}`,
      ready: true,
      started: true,
      restartCount: index % 970 === 0 ? 3 : 0,
      state: { running: { startedAt: STARTED } },
    })),
  };
}

/** All that tells the pods of one workload apart. Each text has the same length for all of them. */
export function uniqueFieldsOf(index: number, nodes: number, uid = uidOf(`pod ${index}`)): string[] {
  const node = index % nodes;
  const containers = [digest(`a${index}`), digest(`b${index}`)];
  return [
    podId(index).name,
    uid,
    nodeName(node),
    addressOf('10', index),
    addressOf('172', node),
    ...containers,
  ];
}
