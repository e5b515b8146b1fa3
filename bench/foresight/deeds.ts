/** The kinds of change that the bench makes, each as the console's own screens would send it. */
import type { GroupSettings } from '@/lib/capi/settings/values';
import type { Change } from '@/lib/changes/change';
import { withValue, type Fields } from '@/lib/kube/path';
import type { Taint } from '@/lib/kube/taints';
import { formatYaml } from '@/lib/yaml';
import type { Node } from '@/sandbox/kube/core';

export const TIER = 'node.cluster.x-k8s.io/tier';
export const TAINT_KEY = 'dedicated';

export interface Setting {
  group: string;
  values: GroupSettings;
  /** The MachineDeployment as it is stored. */
  stored: object;
  /** One of the group's nodes. */
  node: string;
  pick<T>(...options: [T, ...T[]]): T;
}

export interface Deed {
  change: Change;
  /** For a change in place: whether a node has it. Once it has landed, the pods of those nodes are restarted. */
  marks?: (node: Node) => boolean;
  /** The node that it drains. */
  drains?: string;
}

function configure({ group, values }: Setting, to: Partial<GroupSettings>): Change {
  const from = Object.fromEntries(Object.entries(values).filter(([name]) => name in to));
  return { type: 'configure-group', group: { name: group }, from, to, allowFewerThanTwo: true };
}

const replicasOf = ({ values }: Setting): number => values.replicas ?? 0;
const taintOf = (effect: Taint['effect']): Taint => ({ key: TAINT_KEY, value: 'batch', effect });
const isTainted = ({ spec }: Node): boolean => !!spec.taints?.some(({ key }) => key === TAINT_KEY);

function resized({ values, pick }: Setting): Partial<GroupSettings> {
  const sizes = pick<object>(
    { numCPUs: 2 },
    { numCPUs: 6 },
    { memoryMiB: 4096 },
    { numCPUs: 2, memoryMiB: 16_384 },
  );
  return { template: { ...values.template, ...sizes } };
}

function groupTaint(setting: Setting, effect: Taint['effect']): Deed {
  return {
    change: configure(setting, { taints: [{ ...taintOf(effect), propagation: 'Always' }] }),
    marks: isTainted,
  };
}

export const DEEDS = {
  'scale up': (setting) => ({
    change: configure(setting, { replicas: replicasOf(setting) + setting.pick(1, 2) }),
  }),
  'scale down': (setting) => ({
    change: configure(setting, { replicas: replicasOf(setting) - setting.pick(1, 1, 2) }),
  }),
  resize: (setting) => ({ change: configure(setting, resized(setting)) }),
  'resize and scale': (setting) => ({
    change: configure(setting, {
      ...resized(setting),
      replicas: replicasOf(setting) > 2 ? replicasOf(setting) - 1 : 3,
    }),
  }),
  'label at join': (setting) => ({
    change: configure(setting, { nodeLabels: { ...setting.values.nodeLabels, disk: 'ssd' } }),
  }),
  'taint at join': (setting) => ({ change: configure(setting, { joinTaints: [taintOf('NoSchedule')] }) }),
  'setting in place': (setting) => ({
    change: configure(
      setting,
      setting.pick<Partial<GroupSettings>>({ maxSurge: 3 }, { minReadySeconds: 1 }, { roles: ['batch'] }),
    ),
  }),
  'remove a label': (setting) => {
    const { [TIER]: removed, ...nodeLabels } = setting.values.nodeLabels;
    return { change: configure(setting, { nodeLabels }), marks: ({ metadata }) => !metadata.labels?.[TIER] };
  },
  'NoSchedule taint': (setting) => groupTaint(setting, 'NoSchedule'),
  'NoExecute taint': (setting) => groupTaint(setting, 'NoExecute'),
  'delete the group': ({ group }) => ({ change: { type: 'delete-group', group: { name: group } } }),
  drain: ({ node }) => ({
    change: { type: 'drain-nodes', nodes: [node], consent: { localData: true, unmanaged: true } },
    drains: node,
  }),
  replace: ({ node }) => ({ change: { type: 'replace-machines', nodes: [node] } }),
  'remove and shrink': ({ node }) => ({ change: { type: 'remove-and-shrink', nodes: [node] } }),
  restart: ({ group }) => ({
    change: { type: 'restart-rollout', group: { name: group }, at: new Date().toISOString() },
  }),
  'YAML edit': ({ stored }) => {
    const edited = withValue(stored, ['spec', 'template', 'spec', 'failureDomain'], 'zone-b');
    return { change: { type: 'edit-resource', from: formatYaml(stored), to: formatYaml(edited) } };
  },
  'kubelet setting': ({ group, pick }) => {
    const kubelet = pick<Fields>(
      { kubeReserved: { cpu: '1' } },
      { systemReserved: { memory: '3Gi' } },
      { maxPods: 4 },
    );
    return {
      change: { type: 'configure-nodes', groups: [{ name: group }], from: { kubelet: {} }, to: { kubelet } },
    };
  },
} satisfies Record<string, (setting: Setting) => Deed>;

export type DeedName = keyof typeof DEEDS;
