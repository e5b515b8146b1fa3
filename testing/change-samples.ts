// A change of every kind, each on objects of its own, so that it can be made twice and the results compared.
import { expect, onTestFinished } from 'vitest';
import type { Change } from '@/lib/api/changes';
import { scratchGroup } from '@/testing/console';
import {
  annotateMachine,
  deleteGroup,
  machinesOf,
  patchGroup,
  setNodeReady,
  VSPHERE_SPEC,
  waitForReady,
  type GroupOptions,
} from '@/testing/groups';
import type { openNodes } from '@/testing/node-console';
import { SLOW_TO_STOP } from '@/testing/nodes';
import { createEnvironment } from '@/testing/placement';
import { has, requiring } from '@/testing/placement-rules';
import { scratchObject, yamlEdit } from '@/testing/resources';
import type { TestSandbox } from '@/testing/sandbox';
import { unique } from '@/testing/unique';

export interface Bench {
  sandbox: TestSandbox;
  app: ReturnType<typeof openNodes>;
  /** Takes note of a name that differs from one time to the next, and returns it. */
  named(name: string): string;
}

export interface Sample {
  /** It needs the scenario `openshift`. */
  openshift?: boolean;
  change(bench: Bench): Promise<Change>;
}

async function group({ sandbox, named }: Bench, options?: GroupOptions) {
  const made = await scratchGroup(sandbox, options);
  const machines = (await waitForReady(sandbox, made)).map(({ metadata }) => named(metadata.name));
  named(made.name);
  return { ...made, machines };
}

const node = async ({ app, named }: Bench, patch?: object) => named(await app.addNode('node', patch));

async function nodeWithPod(bench: Bench, patch?: object) {
  const name = await node(bench);
  return { name, pod: bench.named(await bench.app.addPod(name, 'pod', patch)) };
}

async function deletingMachine(bench: Bench) {
  const { sandbox } = bench;
  const made = await group(bench, { replicas: 1 });
  const hook = 'pre-drain.delete.hook.machine.cluster.x-k8s.io/test';
  await annotateMachine(sandbox, made.machines[0], { [hook]: 'hold' });
  onTestFinished(async () => void (await annotateMachine(sandbox, made.machines[0], { [hook]: null })));
  await patchGroup(sandbox, made, { spec: { replicas: 0 } });
  await expect.poll(async () => (await machinesOf(sandbox, made))[0].status.phase).toBe('Deleting');
  return made.machines[0];
}

async function environment({ sandbox, named }: Bench) {
  const made = await createEnvironment(sandbox.workload.kubeconfig);
  onTestFinished(made.remove);
  await made.addIdle('web');
  return { ...made, namespace: named(made.namespace) };
}

function freezing({ sandbox: { management, cluster } }: Bench, paused: boolean) {
  const set = (value: boolean) =>
    management.patch('cluster.x-k8s.io/v1beta2', 'Cluster', cluster.name, { spec: { paused: value } });
  onTestFinished(async () => void (await set(false)));
  return set(paused);
}

const resize = ({ app }: Bench, name: string) =>
  app.edit(name, ({ template }) => ({
    template: { ...template, numCPUs: 4 },
    nodeAnnotations: { 'node.cluster.x-k8s.io/note': `it's "$(id)" \`x\`` },
    startupScript: '#!/bin/sh\ncat <<EOF\n$HOME\nEOF\n',
  }));

const MCO = 'machineconfiguration.openshift.io/v1';
const TERMS = requiring([has('kubernetes.io/os')]);
const WEB = { kind: 'Deployment', name: 'web' } as const;
const UNMANAGED = { consent: { unmanaged: true } };

async function kubeletConfig({ sandbox, named }: Bench) {
  await sandbox.management.patch(MCO, 'MachineConfigPool', 'worker', { spec: { paused: true } });
  const name = named(unique('kubelet'));
  onTestFinished(() => sandbox.management.delete(MCO, 'KubeletConfig', name));
  const to = {
    selector: { 'pools.operator.machineconfiguration.openshift.io/worker': '' },
    kubelet: { maxPods: 100 },
    autoSizingReserved: false,
  };
  return { type: 'save-kubelet-config', name, from: null, to } as const;
}

/** `preview-manifests` writes nothing. */
export const SAMPLES: Record<Exclude<Change['type'], 'preview-manifests'>, Sample> = {
  'configure-group': { change: async (bench) => resize(bench, (await group(bench)).name) },
  'create-group': {
    async change(bench) {
      const source = await group(bench);
      const name = `${source.name}-b`;
      onTestFinished(() => deleteGroup(bench.sandbox, { ...source, name }));
      return { type: 'create-group', name, origin: { source: source.name }, settings: { replicas: 0 } };
    },
  },
  'delete-group': { change: async (bench) => ({ type: 'delete-group', group: await group(bench) }) },
  'sync-group': {
    async change(bench) {
      const source = await group(bench);
      const name = `${source.name}-b`;
      onTestFinished(() => deleteGroup(bench.sandbox, { ...source, name }));
      bench.named(
        (await bench.app.save({ type: 'create-group', name, origin: {}, settings: { replicas: 0 } })).id,
      );
      await patchGroup(bench.sandbox, name, { spec: { template: { spec: { minReadySeconds: 7 } } } });
      return { type: 'sync-group', group: { name } };
    },
  },
  'delete-templates': {
    async change({ sandbox, named }) {
      const { kind, name } = await scratchObject(sandbox, {
        apiVersion: 'infrastructure.cluster.x-k8s.io/v1beta2',
        kind: 'VSphereMachineTemplate',
        metadata: { name: named(unique('spare')) },
        spec: { template: { spec: VSPHERE_SPEC } },
      });
      return { type: 'delete-templates', templates: [{ kind, name }] };
    },
  },
  'export-priorities': {
    async change(bench) {
      const range = 'cluster.x-k8s.io/cluster-api-autoscaler-node-group';
      const annotations = { [`${range}-min-size`]: '1', [`${range}-max-size`]: '2' };
      await group(bench, { replicas: 1, patch: { metadata: { annotations } } });
      const { workload } = bench.sandbox;
      onTestFinished(() =>
        workload.delete('v1', 'ConfigMap', 'cluster-autoscaler-priority-expander', 'kube-system'),
      );
      return { type: 'export-priorities' };
    },
  },
  'cordon-nodes': { change: async (bench) => ({ type: 'cordon-nodes', nodes: [await node(bench)] }) },
  'uncordon-nodes': {
    change: async (bench) => ({
      type: 'uncordon-nodes',
      nodes: [await node(bench, { spec: { unschedulable: true } })],
    }),
  },
  'drain-nodes': {
    change: async (bench) => ({
      type: 'drain-nodes',
      nodes: [(await nodeWithPod(bench)).name],
      ...UNMANAGED,
    }),
  },
  'cordon-group': {
    change: async (bench) => ({ type: 'cordon-group', group: await group(bench, { replicas: 1 }) }),
  },
  'uncordon-group': {
    async change(bench) {
      const made = await group(bench, { replicas: 1 });
      await bench.sandbox.workload.patch('v1', 'Node', made.machines[0], { spec: { unschedulable: true } });
      await expect.poll(() => bench.app.refusal({ type: 'uncordon-group', group: made })).toBe('');
      return { type: 'uncordon-group', group: made };
    },
  },
  'drain-group': {
    async change(bench) {
      const made = await group(bench, { replicas: 1 });
      bench.named(await bench.app.addPod(made.machines[0]));
      return { type: 'drain-group', group: made, ...UNMANAGED };
    },
  },
  'upgrade-group': {
    change: async (bench) => ({ type: 'upgrade-group', group: await group(bench), image: 'another-image' }),
  },
  'cancel-drain': {
    async change(bench) {
      const { name, pod } = await nodeWithPod(bench, SLOW_TO_STOP);
      await bench.app.save({ type: 'drain-nodes', nodes: [name], ...UNMANAGED });
      await expect
        .poll(() => bench.app.drain(name))
        .toMatchObject({ pods: [{ name: pod, state: 'stopping' }] });
      return { type: 'cancel-drain', nodes: [name] };
    },
  },
  'start-maintenance': {
    async change(bench) {
      const { machines } = await group(bench, { replicas: 1 });
      bench.named(await bench.app.addPod(machines[0]));
      return { type: 'start-maintenance', nodes: machines, reason: "A disk's cable", ...UNMANAGED };
    },
  },
  'end-maintenance': {
    async change(bench) {
      const { machines: nodes } = await group(bench, { replicas: 1 });
      await bench.app.save({ type: 'start-maintenance', nodes, reason: 'A disk' });
      await expect.poll(() => bench.app.drain(nodes[0])).toMatchObject({ phase: 'drained' });
      return { type: 'end-maintenance', nodes };
    },
  },
  'replace-machines': {
    change: async (bench) => ({
      type: 'replace-machines',
      nodes: (await group(bench, { replicas: 1 })).machines,
    }),
  },
  'remove-and-shrink': {
    change: async (bench) => ({
      type: 'remove-and-shrink',
      nodes: (await group(bench, { replicas: 2 })).machines.slice(1),
    }),
  },
  'delete-unidentified-nodes': {
    change: async (bench) => ({
      type: 'delete-unidentified-nodes',
      nodes: [await node(bench, { status: { conditions: [{ type: 'Ready', status: 'Unknown' }] } })],
    }),
  },
  'edit-node': {
    change: async (bench) => ({
      type: 'edit-node',
      node: await node(bench),
      from: {},
      to: { labels: { rack: 'a' }, taints: [{ key: 'slow', effect: 'PreferNoSchedule' }] },
    }),
  },
  'roll-back': {
    async change(bench) {
      const { name } = await group(bench);
      const { id } = await bench.app.save(await resize(bench, name));
      bench.named(id);
      return { type: 'roll-back', group: { name }, revision: 1 };
    },
  },
  'configure-nodes': {
    change: async (bench) => ({
      type: 'configure-nodes',
      groups: [await group(bench)],
      from: { kubelet: {} },
      to: { kubelet: { maxPods: 50 } },
    }),
  },
  'configure-pool': {
    openshift: true,
    async change({ sandbox: { management } }) {
      await management.patch(MCO, 'MachineConfigPool', 'worker', { spec: { maxUnavailable: null } });
      return {
        type: 'configure-pool',
        pool: 'worker',
        from: { maxUnavailable: null },
        to: { maxUnavailable: 2 },
      };
    },
  },
  'save-kubelet-config': { openshift: true, change: kubeletConfig },
  'delete-kubelet-config': {
    openshift: true,
    async change(bench) {
      const creation = await kubeletConfig(bench);
      await bench.app.save(creation);
      return { type: 'delete-kubelet-config', name: creation.name };
    },
  },
  'edit-resource': {
    change: async (bench) =>
      yamlEdit(bench.app, await group(bench), ({ spec }) => (spec.template.spec.minReadySeconds = 5)),
  },
  'pause-rollout': { change: async (bench) => ({ type: 'pause-rollout', group: await group(bench) }) },
  'resume-rollout': {
    async change(bench) {
      const made = await group(bench);
      await bench.app.save({ type: 'pause-rollout', group: made });
      return { type: 'resume-rollout', group: made };
    },
  },
  'restart-rollout': {
    change: async (bench) => ({
      type: 'restart-rollout',
      group: await group(bench, { replicas: 1 }),
      at: new Date().toISOString(),
    }),
  },
  'replace-outdated': {
    async change(bench) {
      const patch = { spec: { rollout: { strategy: { type: 'OnDelete' } } } };
      const made = await group(bench, { replicas: 1, patch });
      await bench.app.save(await resize(bench, made.name));
      const change = { type: 'replace-outdated', group: made } as const;
      await expect.poll(() => bench.app.refusal(change)).toBe('');
      return change;
    },
  },
  'freeze-cluster': { change: (bench) => freezing(bench, false).then(() => ({ type: 'freeze-cluster' })) },
  'unfreeze-cluster': { change: (bench) => freezing(bench, true).then(() => ({ type: 'unfreeze-cluster' })) },
  'delete-pod': {
    change: async (bench) => ({
      type: 'delete-pod',
      pod: { namespace: 'default', name: (await nodeWithPod(bench)).pod },
    }),
  },
  'skip-drain': { change: async (bench) => ({ type: 'skip-drain', machine: await deletingMachine(bench) }) },
  'skip-volume-wait': {
    change: async (bench) => ({ type: 'skip-volume-wait', machine: await deletingMachine(bench) }),
  },
  'mark-out-of-service': {
    async change(bench) {
      const [name] = (await group(bench, { replicas: 1 })).machines;
      await setNodeReady(bench.sandbox, name, 'Unknown');
      await expect.poll(async () => (await bench.app.node(name)).spec.taints).toHaveLength(2);
      return { type: 'mark-out-of-service', node: name };
    },
  },
  'set-placement': {
    change: async (bench) => ({
      type: 'set-placement',
      namespace: (await environment(bench)).namespace,
      to: TERMS,
    }),
  },
  'sync-placement': {
    async change(bench) {
      const { namespace, addIdle } = await environment(bench);
      await bench.app.save({ type: 'set-placement', namespace, to: TERMS });
      await addIdle('later');
      return { type: 'sync-placement', namespace };
    },
  },
  'roll-back-placement': {
    async change(bench) {
      const { namespace } = await environment(bench);
      await bench.app.save({ type: 'set-placement', namespace, workload: WEB, to: TERMS });
      return { type: 'roll-back-placement', namespace, workload: WEB };
    },
  },
};
