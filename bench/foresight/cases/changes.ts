/** The kinds of change that the bench makes, each as the console's own screens would send it. */
import type { Change } from '@/lib/api/changes';
import { listAt, stringAt, withValue, type Fields, type Path } from '@/lib/base/path';
import { refOf, type KubeObject } from '@/lib/kube/object';
import { formatYaml } from '@/lib/base/yaml';
import type { GroupSettings } from '@/lib/capi/settings/values';
import type { Taint } from '@/lib/kube/taints';
import type { Node } from '@/sandbox/kube/core';
import { ZONES } from '@/sandbox/provider/machines';
import { VERSION } from '@/sandbox/seed/templates';
import type { Stored } from '@/testing/admin-client';
import { memoryTemplate, variableOf } from '@/bench/foresight/setup/cluster-class';
import { type AppCase, type Case, TAINT_KEY, TIER } from './case';
import { HOLDER, HOOK } from './situations';

export interface ChangeTarget {
  testCase: Case;
  values: GroupSettings;
  /** An object as it is stored. Without a name, the only one of its kind. */
  stored: (kind: string, name?: string) => Stored;
  /** One of the first group's nodes. In a case that is stuck, `stuckNode` is the one at fault. */
  node: string;
  stuckNode: string;
  pick: <T>(...options: [T, ...T[]]) => T;
}

export interface PreparedChange {
  change: Change;
  /** For a change in place: whether a node has it. Then the pods that it `excludes` are restarted there. */
  inPlace?: { hasLandedOn(node: Node): boolean; excludes(app: AppCase): boolean };
  /** The node that the console itself drains. */
  drains?: string;
}

interface ChangeKind {
  /** How often it is drawn. */
  weight: number;
  prepare(target: ChangeTarget): PreparedChange;
}

const kind = (weight: number, prepare: (target: ChangeTarget) => Change): ChangeKind => ({
  weight,
  prepare: (target) => ({ change: prepare(target) }),
});

const groupOf = ({ testCase }: ChangeTarget): { name: string } => ({ name: testCase.name });

function configure(target: ChangeTarget, to: Partial<GroupSettings>, answers?: object): Change {
  const from = Object.fromEntries(Object.entries(target.values).filter(([name]) => name in to));
  return { type: 'configure-group', group: groupOf(target), from, to, allowFewerThanTwo: true, ...answers };
}

/** `undefined` removes the field. */
type FieldEdit = [path: Path, value: unknown];

function editYaml(stored: Stored, [path, value]: FieldEdit): Change {
  return {
    type: 'edit-resource',
    object: refOf(stored as KubeObject),
    from: formatYaml(stored),
    to: formatYaml(withValue(stored, path, value)),
  };
}

const editMachines = (target: ChangeTarget, path: Path, value: unknown): Change =>
  editYaml(target.stored('MachineDeployment', target.testCase.name), [
    ['spec', 'template', 'spec', ...path],
    value,
  ]);

const scaled = ({ values }: ChangeTarget, by: number): number => (values.replicas ?? 0) + by;
const taintOf = (effect: Taint['effect']): Taint => ({ key: TAINT_KEY, value: 'batch', effect });

/** For a provider that Nodedeck does not know, the form asks for the size, and half of the operators answer. */
function resize(target: ChangeTarget, more: Partial<GroupSettings> = {}): Change {
  const { values, pick, testCase } = target;
  const [{ cpus: today, unknownProvider }] = testCase.groups;
  const [cpus, gib] = pick([2, 8], [6, 8], [today, 4], [2, 16], [8, 8]);
  const sizes = unknownProvider ? { cores: cpus, ram: gib * 1024 } : { numCPUs: cpus, memoryMiB: gib * 1024 };
  const answers = unknownProvider ? pick({}, { capacity: { cpus, memoryBytes: gib * 2 ** 30 } }) : {};
  return configure(target, { template: { ...values.template, ...sizes }, ...more }, answers);
}

const groupTaint = (effect: Taint['effect']): ChangeKind => ({
  weight: 1,
  prepare: (target) => ({
    change: configure(target, { taints: [{ ...taintOf(effect), propagation: 'Always' }] }),
    inPlace: {
      hasLandedOn: ({ spec }) => !!spec.taints?.some(({ key }) => key === TAINT_KEY),
      excludes: ({ tolerations = [] }) =>
        !tolerations.some(
          (each) => (each.key ?? TAINT_KEY) === TAINT_KEY && (each.effect ?? effect) === effect,
        ),
    },
  }),
});

export const GROUP_CHANGES = {
  'scale up': kind(1, (target) => configure(target, { replicas: scaled(target, 1) })),
  'scale down': kind(4, (target) => configure(target, { replicas: scaled(target, -target.pick(1, 1, 2)) })),
  resize: kind(4, (target) => resize(target)),
  'resize and scale': kind(2, (target) => resize(target, { replicas: target.values.replicas === 2 ? 1 : 2 })),
  'move to another zone': kind(3, (target) => editMachines(target, ['failureDomain'], ZONES[2])),
  'label at join': kind(1, (target) =>
    configure(target, { nodeLabels: { ...target.values.nodeLabels, disk: 'ssd' } }),
  ),
  'taint at join': kind(1, (target) => configure(target, { joinTaints: [taintOf('NoSchedule')] })),
  'setting in place': kind(1, (target) =>
    configure(target, target.pick<Partial<GroupSettings>>({ minReadySeconds: 1 }, { roles: ['batch'] })),
  ),
  'remove a label': {
    weight: 1,
    prepare: (target) => {
      const { [TIER]: removed, ...nodeLabels } = target.values.nodeLabels;
      return {
        change: configure(target, { nodeLabels }),
        inPlace: {
          hasLandedOn: ({ metadata }) => !metadata.labels?.[TIER],
          excludes: ({ needs }) => !!needs,
        },
      };
    },
  },
  'NoSchedule taint': groupTaint('NoSchedule'),
  'NoExecute taint': groupTaint('NoExecute'),
  'delete the group': kind(2, (target) => ({ type: 'delete-group', group: groupOf(target) })),
  drain: {
    weight: 3,
    prepare: ({ node }) => ({
      change: { type: 'drain-nodes', nodes: [node], consent: { localData: true, unmanaged: true } },
      drains: node,
    }),
  },
  replace: kind(3, ({ node }) => ({ type: 'replace-machines', nodes: [node] })),
  'remove and shrink': kind(3, ({ node }) => ({ type: 'remove-and-shrink', nodes: [node] })),
  restart: kind(1, (target) => ({
    type: 'restart-rollout',
    group: groupOf(target),
    at: new Date().toISOString(),
  })),
  'kubelet setting': kind(1, (target) => {
    const kubelet = target.pick<Fields>(
      { kubeReserved: { cpu: '1' } },
      { systemReserved: { memory: '3Gi' } },
      { maxPods: 3 },
    );
    return { type: 'configure-nodes', groups: [groupOf(target)], from: { kubelet: {} }, to: { kubelet } };
  }),
} satisfies Record<string, ChangeKind>;

/** The path of the entry with that name in a list. */
function entryIn(object: Stored, list: Path, name: string): Path {
  return [...list, listAt(object, list).findIndex((entry) => stringAt(entry, ['name']) === name)];
}

export const CLASS_CHANGES = {
  /** No patch reads the third role. */
  'class variable': kind(4, ({ stored, testCase, pick }) => {
    const cluster = stored('Cluster');
    const variable = entryIn(cluster, ['spec', 'topology', 'variables'], variableOf(testCase.name));
    const [path, value] = pick<FieldEdit>(
      [['roles', 0, 'cpus'], 2],
      [['roles', 0, 'memory'], 4],
      [['roles', 1, 'cpus'], 6],
      [['roles', 2, 'cpus'], 6],
      [['roles', 0, 'tuned'], true],
      [['disk'], 100],
      [['disk'], 20],
    );
    return editYaml(cluster, [[...variable, 'value', ...path], value]);
  }),
  'class patch': kind(2, ({ stored, testCase: { name }, pick }) => {
    const clusterClass = stored('ClusterClass');
    const patch = (ending: string): Path => entryIn(clusterClass, ['spec', 'patches'], `${name}-${ending}`);
    const memory = [...patch('size'), 'definitions', 0, 'jsonPatches', 1, 'valueFrom', 'template'];
    return editYaml(
      clusterClass,
      pick<FieldEdit>(
        [memory, memoryTemplate(name, 0, 512)],
        [memory, memoryTemplate(name, 2, 1024)],
        [[...patch('b-tuning'), 'enabledIf'], undefined],
      ),
    );
  }),
  'drop replicas': kind(1, ({ stored, testCase }) => {
    const cluster = stored('Cluster');
    const entry = entryIn(cluster, ['spec', 'topology', 'workers', 'machineDeployments'], testCase.name);
    return editYaml(cluster, [[...entry, 'replicas'], undefined]);
  }),
  'scale down': { ...GROUP_CHANGES['scale down'], weight: 1 },
  replace: { ...GROUP_CHANGES.replace, weight: 1 },
} satisfies Record<string, ChangeKind>;

/** These end one of the situations. */
const CURES = {
  'skip the drain': kind(0, ({ stuckNode }) => ({ type: 'skip-drain', machine: stuckNode })),
  'delete the pod': kind(0, ({ testCase, stuckNode }) => ({
    type: 'delete-pod',
    pod: { namespace: testCase.name, name: `${HOLDER}-0` },
    node: stuckNode,
  })),
  'remove the hook': kind(0, ({ stored, stuckNode }) =>
    editYaml(stored('Machine', stuckNode), [['metadata', 'annotations', HOOK], undefined]),
  ),
  resume: kind(0, (target) => ({ type: 'resume-rollout', group: groupOf(target) })),
  'repoint the template': kind(0, (target) =>
    editMachines(target, ['infrastructureRef', 'name'], target.testCase.name),
  ),
  'set the version': kind(0, (target) => editMachines(target, ['version'], VERSION)),
  'replace the bad node': kind(0, ({ stuckNode }) => ({ type: 'replace-machines', nodes: [stuckNode] })),
} satisfies Record<string, ChangeKind>;

export const CHANGES = { ...CLASS_CHANGES, ...GROUP_CHANGES, ...CURES };

export type ChangeName = keyof typeof CHANGES;
