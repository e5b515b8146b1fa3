// Nodes without a machine, which cost next to nothing, and pods to put on them.
import { tolerate } from '@/sandbox/kube/client';
import { mergeInto } from '@/sandbox/kube/json';
import { waitFor } from '@/sandbox/wait';
import type { Json, Stored } from '@/testing/admin-client';
import type { TestSandbox } from '@/testing/sandbox';
import { unique } from '@/testing/unique';

/** Keeps the sandbox's own pods off these nodes. */
export const FENCE = { key: 'test', effect: 'NoSchedule' };
export const LOCAL_DATA = { spec: { volumes: [{ name: 'data', emptyDir: {} }] } };
export const SLOW_TO_STOP = {
  metadata: { annotations: { 'sandbox.nodedeck.dev/termination-seconds': '120' } },
};

const CONTAINERS = [{ name: 'app', image: 'app:1', resources: { requests: { cpu: '250m', memory: '1Gi' } } }];

export type Scene = ReturnType<typeof nodeScene>;

/** Everything is made in the namespace `default`, and goes with `cleanUp`. */
export function nodeScene({ workload }: TestSandbox) {
  const made: Stored[] = [];
  const add = async (object: object, patch: object = {}) => {
    const created = await workload.create(mergeInto(object, patch) as Stored);
    made.push(created);
    return created.metadata.name;
  };
  const node = (name: string) => workload.get('v1', 'Node', name);
  const pod = (name: string) => workload.find('v1', 'Pod', name);
  const stored = async (name: string, key: string): Promise<Json> =>
    JSON.parse((await node(name)).metadata.annotations?.[`nodedeck.dev/${key}`] ?? 'null');
  const podsOn = (name: string) =>
    workload.list('v1', 'Pod', { namespace: '', fieldSelector: `spec.nodeName=${name}` });

  async function remove({ apiVersion, kind, metadata: { name, namespace = 'default' } }: Stored) {
    const path = await workload.kube.pathOf({ apiVersion, kind, name, namespace });
    await workload.raw('DELETE', `${path}?gracePeriodSeconds=0`).catch(tolerate(404));
  }

  return {
    node,
    pod,
    podsOn,
    drain: (name: string) => stored(name, 'drain'),
    maintenance: (name: string) => stored(name, 'maintenance'),

    async addNode(prefix = 'node', patch: object = {}) {
      const name = unique(prefix);
      const allocatable = { cpu: '4', memory: '16Gi', pods: '110' };
      const status = { allocatable, capacity: allocatable, conditions: [{ type: 'Ready', status: 'True' }] };
      const metadata = { name, labels: { 'kubernetes.io/hostname': name } };
      await add({ apiVersion: 'v1', kind: 'Node', metadata, spec: { taints: [FENCE] }, status }, patch);
      return name;
    },

    /** It has no controller, and its label `app` is its name. */
    async addPod(nodeName: string, prefix = 'pod', patch: object = {}) {
      const name = unique(prefix);
      const metadata = { name, labels: { app: name } };
      await add(
        { apiVersion: 'v1', kind: 'Pod', metadata, spec: { nodeName, containers: CONTAINERS } },
        patch,
      );
      await waitFor(`${name} to run`, async () => (await pod(name))?.status.phase === 'Running');
      return name;
    },

    /** The pod of a ReplicaSet, which can run only on this node. */
    async addManagedPod(nodeName: string, prefix: string, template: object = {}) {
      const name = unique(prefix);
      const labels = { app: name };
      const nodeSelector = { 'kubernetes.io/hostname': nodeName };
      const spec = { containers: CONTAINERS, nodeSelector, tolerations: [FENCE] };
      await add({
        apiVersion: 'apps/v1',
        kind: 'ReplicaSet',
        metadata: { name },
        spec: {
          selector: { matchLabels: labels },
          template: mergeInto({ metadata: { labels }, spec }, template),
        },
      });
      return waitFor(`${name} to run`, async () => {
        const [first] = await workload.list('v1', 'Pod', { labelSelector: `app=${name}` });
        return first?.status.phase === 'Running' ? first.metadata.name : undefined;
      });
    },

    /** A budget that allows no disruption of this pod. */
    async addBudget(podName: string) {
      const name = unique('budget');
      const type = { apiVersion: 'policy/v1', kind: 'PodDisruptionBudget' };
      const matchLabels = (await pod(podName))?.metadata.labels;
      await add({ ...type, metadata: { name }, spec: { minAvailable: 1, selector: { matchLabels } } });
      await waitFor(
        `${name} to count`,
        async () => (await workload.get(type.apiVersion, type.kind, name)).status.currentHealthy,
      );
      return { name, remove: () => workload.delete(type.apiVersion, type.kind, name) };
    },

    /** Ends a pod at once, however long it would take to stop. */
    finish: (name: string) => remove({ apiVersion: 'v1', kind: 'Pod', metadata: { name } }),

    async cleanUp() {
      await Promise.all(made.map(remove));
      for (const { kind, metadata } of made)
        if (kind === 'Node') await Promise.all((await podsOn(metadata.name)).map(remove));
    },
  };
}
