// The scenario `stateful`: workloads that cannot simply move to another node.
import { tolerate } from '@/sandbox/kube/client';
import { isTrue } from '@/sandbox/kube/conditions';
import type { Pod } from '@/sandbox/kube/core';
import { labelOf } from '@/sandbox/kube/object';
import type { Store } from '@/sandbox/kube/store';
import { ZONES } from '@/sandbox/provider/machines';
import { seedWorkers } from '@/sandbox/seed/plain-cluster';
import { type ClusterShape, MEDIUM, roleLabel } from '@/sandbox/seed/shapes';
import { type App, manifestsOf, ONE_AT_A_TIME } from '@/sandbox/seed/workloads';
import { HOSTNAME, ZONE } from '@/sandbox/storage/drivers';
import { waitFor } from '@/sandbox/wait';

const GROUPS = [
  { name: 'pg', role: 'pg', replicas: 2, zone: ZONES[0] },
  ...ZONES.map((zone) => ({ name: zone.replace('zone', 'streams'), role: 'streams', replicas: 1, zone })),
];

const on = (role: string): object => ({ nodeSelector: { [roleLabel(role)]: '' } });

const over = (topologyKey: string, app: string): object => ({
  topologyKey,
  labelSelector: { matchLabels: { app } },
});

const oneOnEachNode = (app: string): object => ({
  affinity: { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [over(HOSTNAME, app)] } },
});

const spreadOver = (topologyKey: string, app: string): object => ({
  topologySpreadConstraints: [{ ...over(topologyKey, app), maxSkew: 1, whenUnsatisfiable: 'DoNotSchedule' }],
});

const APPS: App[] = [
  {
    id: 'data/pg',
    kind: 'StatefulSet',
    replicas: 2,
    requests: ['2', '8Gi'],
    budget: ONE_AT_A_TIME,
    volume: { storageClass: 'local', size: '500Gi' },
    podSpec: { ...on('pg'), ...oneOnEachNode('pg') },
  },
  {
    id: 'streams/kafka',
    kind: 'StatefulSet',
    replicas: 3,
    requests: ['1', '6Gi'],
    budget: ONE_AT_A_TIME,
    volume: { storageClass: 'zonal', size: '200Gi' },
    podSpec: { ...on('streams'), ...oneOnEachNode('kafka') },
  },
  {
    id: 'streams/consumer',
    replicas: 6,
    requests: ['250m', '512Mi'],
    budget: ONE_AT_A_TIME,
    podSpec: { ...on('streams'), ...spreadOver(ZONE, 'consumer') },
  },
  {
    id: 'shop/checkout',
    replicas: 3,
    requests: ['100m', '256Mi'],
    podSpec: { ...on('worker'), ...spreadOver(HOSTNAME, 'checkout') },
  },
  {
    id: 'search/index',
    kind: 'StatefulSet',
    requests: ['250m', '1Gi'],
    volume: { storageClass: 'zonal', size: '50Gi' },
    podSpec: on('worker'),
  },
];

/** Resolves when every pod of the scenario is ready. */
export async function seedStateful(store: Store, workload: Store, shape: ClusterShape): Promise<void> {
  for (const { zone, ...group } of GROUPS) {
    const patch = { spec: { template: { spec: { failureDomain: zone } } } };
    await seedWorkers(store, shape, { ...group, size: MEDIUM }, patch);
  }
  const drainKafkaLast = {
    drain: { behavior: 'Drain', order: 100 },
    pods: [{ selector: { matchLabels: { app: 'kafka' } } }],
  };
  const metadata = { name: 'kafka-last', namespace: shape.namespace };
  await store.create({ kind: 'MachineDrainRule', metadata, spec: drainKafkaLast });

  // Spread counts only the nodes that exist, so all must be there first.
  const nodesWith = (role: string): number =>
    workload.list('Node').filter((node) => labelOf(node, roleLabel(role)) === '').length;
  await waitFor('the nodes for Kafka', () => nodesWith('streams') === ZONES.length);
  for (const manifest of APPS.flatMap(manifestsOf))
    await workload.client.create(manifest).catch(tolerate(409));
  await waitFor('the stateful workloads', () =>
    APPS.every(({ id, replicas = 1 }) => {
      const [namespace, name] = id.split('/');
      const pods = workload.list<Pod>('Pod', namespace).filter((pod) => labelOf(pod, 'app') === name);
      return pods.filter((pod) => isTrue(pod, 'Ready')).length === replicas;
    }),
  );
}
