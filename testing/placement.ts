// A namespace of a test's own, and labels on the seeded workers for as long as a test file needs them.
import { AdminClient } from '@/testing/admin-client';
import { manifestOf } from '@/testing/placement-rules';
import type { TestSandbox } from '@/testing/sandbox';
import { unique } from '@/testing/unique';

const LABELS = {
  shopSsd: { tier: 'shop', disk: 'ssd' },
  shopHdd: { tier: 'shop', disk: 'hdd' },
  batchSsd: { tier: 'batch', disk: 'ssd' },
};

/** Resolves to the nodes' names by their labels, and a way to take the labels off again. */
export async function labelWorkers({ workload }: TestSandbox) {
  const workers = (await workload.list('v1', 'Node', { labelSelector: 'node-role.kubernetes.io/worker' }))
    .map(({ metadata }) => metadata.name)
    .filter((name) => name.includes('default-'));
  const entries = Object.entries(LABELS).map(([role, labels], index) => ({
    role,
    labels,
    name: workers[index] ?? '',
  }));
  const label = (name: string, labels: object) =>
    workload.patch('v1', 'Node', name, { metadata: { labels } });
  await Promise.all(entries.map(({ name, labels }) => label(name, labels)));
  return {
    ...(Object.fromEntries(entries.map(({ role, name }) => [role, name])) as Record<
      keyof typeof LABELS,
      string
    >),
    unlabel: () => Promise.all(entries.map(({ name }) => label(name, { tier: null, disk: null }))),
  };
}

const apiVersionOf = (kind: string) => (kind === 'CronJob' ? 'batch/v1' : 'apps/v1');

export async function createEnvironment(kubeconfig: string) {
  const namespace = unique('env');
  const client = new AdminClient(kubeconfig, namespace);
  await client.create({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: namespace } });
  const pods = async (app: string) =>
    (await client.list('v1', 'Pod', { labelSelector: `app=${app}` })).filter(
      ({ metadata }) => !metadata.deletionTimestamp,
    );
  return {
    namespace,
    client,
    add: (...args: Parameters<typeof manifestOf>) => client.create(manifestOf(...args)),
    /** A Deployment without pods, which is enough to see what gets stored. */
    addIdle: (name: string, podSpec = {}) =>
      client.create(manifestOf('Deployment', name, podSpec, { replicas: 0 })),
    get: (name: string, kind = 'Deployment') => client.get(apiVersionOf(kind), kind, name),
    patchPodSpec: (name: string, spec: object) =>
      client.patch('apps/v1', 'Deployment', name, { spec: { template: { spec } } }),
    annotations: async () => (await client.get('v1', 'Namespace', namespace)).metadata.annotations,
    /** Where a workload's pods are; `undefined` for one that is Pending. */
    nodesOf: async (app: string) => (await pods(app)).map(({ spec }) => spec.nodeName).sort(),
    /** The pods go at once, since a namespace takes its time and other tests count pods. */
    async remove() {
      await client.delete('v1', 'Namespace', namespace);
      await client.raw('DELETE', `/api/v1/namespaces/${namespace}/pods?gracePeriodSeconds=0`);
    },
  };
}

export type Environment = Awaited<ReturnType<typeof createEnvironment>>;
