/** The objects that make a case's apps. */
import { SIMULATE } from '@/sandbox/annotations';
import { GROUPS } from '@/sandbox/crds/define';
import { ZONES } from '@/sandbox/provider/machines';
import { LOCAL_DRIVER, storageClass, ZONAL_DRIVER, ZONE } from '@/sandbox/storage/drivers';
import { CLAIM, claimSpecOf, claimTemplateOf, DATA_MOUNTS, VOLUME } from '@/sandbox/storage/volumes';
import type { Stored } from '@/testing/admin-client';
import { HOME } from '@/testing/apps';
import { type AppCase, TIER } from '@/bench/foresight/cases/case';

const priorityClass = (name: string, value: number, preemptionPolicy?: string): Stored => ({
  apiVersion: 'scheduling.k8s.io/v1',
  kind: 'PriorityClass',
  metadata: { name },
  value,
  preemptionPolicy,
});

const allowedTopologies = [
  { matchLabelExpressions: [{ key: ZONAL_DRIVER.topologyKey, values: [ZONES[0]] }] },
];

/** What all cases share. */
export const SHARED_MANIFESTS: Stored[] = [
  priorityClass('high', 1000),
  priorityClass('high-patient', 1000, 'Never'),
  priorityClass('low', -10),
  storageClass('host-path', LOCAL_DRIVER, { parameters: { source: 'hostPath' } }),
  storageClass('first-zone', ZONAL_DRIVER, { allowedTopologies }),
  storageClass('zonal-at-once', ZONAL_DRIVER, { allowedTopologies, volumeBindingMode: 'Immediate' }),
];

export const namespaceOf = (caseName: string, name: string): Stored => ({
  apiVersion: 'v1',
  kind: 'Namespace',
  metadata: { name, labels: { [HOME]: caseName } },
});

function volumesOf({ volume, emptyDir }: AppCase): object[] {
  const data = volume?.ephemeral
    ? { ephemeral: { volumeClaimTemplate: { spec: claimSpecOf(volume) } } }
    : volume?.shared && { persistentVolumeClaim: { claimName: 'shared' } };
  return [
    ...(data ? [{ name: 'data', ...data }] : []),
    ...(emptyDir ? [{ name: 'cache', emptyDir: {} }] : []),
  ];
}

/** A claim for each pod takes a StatefulSet. */
const hasOwnClaims = ({ kind, volume }: AppCase): boolean =>
  kind === 'StatefulSet' && !!volume && !volume.ephemeral && !volume.shared;

function podOf(caseName: string, app: AppCase): Pick<Stored, 'spec'> & { metadata: object } {
  const { name, requests, hostPort, tolerations, affinity, volume, behaviour } = app;
  const container = {
    name: 'app',
    image: 'app:1',
    resources: { requests },
    ports: hostPort && [{ containerPort: hostPort, hostPort }],
    volumeMounts: hasOwnClaims(app) || volume?.ephemeral || volume?.shared ? DATA_MOUNTS : undefined,
  };
  return {
    metadata: {
      labels: { app: name, ...app.labels },
      annotations: behaviour && { [SIMULATE.pod]: behaviour },
    },
    spec: {
      nodeSelector: { [HOME]: caseName, ...app.needs },
      containers: [container],
      volumes: volumesOf(app),
      tolerations,
      affinity,
      ...app.podSpec,
    },
  };
}

function storageOf(app: AppCase): Stored[] {
  const { name, namespace, volume, replicas } = app;
  if (volume?.shared)
    return [
      { apiVersion: 'v1', kind: CLAIM, metadata: { name: 'shared', namespace }, spec: claimSpecOf(volume) },
    ];
  if (!hasOwnClaims(app) || volume?.storageClass !== 'zone-label') return [];
  return Array.from({ length: replicas }, (_, ordinal) => ({
    apiVersion: 'v1',
    kind: VOLUME,
    metadata: { name: `${namespace}-${name}-${ordinal}`, labels: { [ZONE]: ZONES[0] } },
    spec: {
      storageClassName: volume.storageClass,
      accessModes: ['ReadWriteOnce'],
      capacity: { storage: '10Gi' },
      nfs: { server: 'nfs.corp.example', path: `/${name}` },
      claimRef: { namespace, name: `data-${name}-${ordinal}` },
    },
  }));
}

export function manifestsOf(caseName: string, app: AppCase): Stored[] {
  const { name, namespace, kind, replicas } = app;
  const selector = { matchLabels: { app: name } };
  const template = podOf(caseName, app);
  const own = {
    Deployment: { replicas },
    StatefulSet: {
      replicas,
      podManagementPolicy: app.ordered ? 'OrderedReady' : 'Parallel',
      ...(hasOwnClaims(app) && claimTemplateOf(app.volume)),
    },
    DaemonSet: {},
  };
  return [
    ...storageOf(app),
    kind === 'Pod'
      ? { ...template, apiVersion: 'v1', kind, metadata: { ...template.metadata, name, namespace } }
      : {
          apiVersion: 'apps/v1',
          kind,
          metadata: { name, namespace },
          spec: { ...own[kind], selector, template },
        },
    ...app.budgets.map((budget, index) => ({
      apiVersion: 'policy/v1',
      kind: 'PodDisruptionBudget',
      metadata: { name: `${name}-budget-${index}`, namespace },
      spec: { selector, ...budget },
    })),
  ];
}

/** It goes into the management cluster. */
export function drainRulesOf(caseName: string, { name, namespace, drainRule }: AppCase): Stored[] {
  if (!drainRule) return [];
  const { byNamespace, forOtherMachines, ...drain } = drainRule;
  const machines = [
    { selector: { matchLabels: { [HOME]: caseName, ...(forOtherMachines && { [TIER]: 'silver' }) } } },
  ];
  const pods = [
    byNamespace
      ? { namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': namespace } } }
      : { selector: { matchLabels: { app: name } } },
  ];
  const metadata = { name: `${caseName}-${name}` };
  return [
    {
      apiVersion: `${GROUPS.core}/v1beta2`,
      kind: 'MachineDrainRule',
      metadata,
      spec: { drain, machines, pods },
    },
  ];
}
