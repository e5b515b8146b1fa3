/** The Group model: one shape for a MachineDeployment, a control plane, a MachinePool or a topology's entry. */
import { z } from 'zod';
import { groupBy, oncePer } from '@/lib/base/collections';
import type { KubeObject, ObjectRef } from '@/lib/kube/object';
import { listAt, stringAt, valueAt, type Path } from '@/lib/base/path';
import { compareNames } from '@/lib/base/text';
import {
  apiVersionOf,
  classRefOf,
  clusterNameOf,
  controlPlaneRefOf,
  findObject,
  isKind,
  isTopologyOwned,
  KUBEADM_CONTROL_PLANE,
  LABEL,
  MACHINE_DEPLOYMENT,
  MACHINE_POOL,
  referenceAt,
  type ApiVersion,
} from './api';
import type { Machine } from './machine';

export type GroupRole = 'control-plane' | 'worker' | 'pool';

/** Which paths a group's settings have. */
export type Layout =
  | 'deployment'
  | 'pool'
  | 'kubeadm'
  | 'otherControlPlane'
  | 'topologyWorker'
  | 'topologyPool'
  | 'topologyControlPlane';

/** Where a group's settings are written: the place that its owner reads. */
export interface Home {
  layout: Layout;
  object: KubeObject;
  base: Path;
  /** For a topology, the ClusterClass's part for this group, whose values hold until the entry overrides them. */
  classPart?: unknown;
}

export interface Group {
  /** For a topology's workers this is the entry's name, not that of the generated object. */
  name: string;
  kind: string;
  role: GroupRole;
  api: ApiVersion;
  cluster: KubeObject;
  /** Missing for a topology entry that has not been reconciled yet. */
  object?: KubeObject;
  home: Home;
}

/** Names a group. The kind tells namesakes apart, and may be left out. */
export const groupIdSchema = z.object({ name: z.string().min(1), kind: z.string().optional() });
export type GroupId = z.infer<typeof groupIdSchema>;

const WORKERS = [
  {
    role: 'worker',
    kind: MACHINE_DEPLOYMENT,
    list: 'machineDeployments',
    label: LABEL.topologyDeployment,
    plain: 'deployment',
    topology: 'topologyWorker',
  },
  {
    role: 'pool',
    kind: MACHINE_POOL,
    list: 'machinePools',
    label: LABEL.topologyPool,
    plain: 'pool',
    topology: 'topologyPool',
  },
] as const;

export function controlPlaneOf(cluster: KubeObject, objects: KubeObject[]): Group | undefined {
  const ref = controlPlaneRefOf(cluster);
  const object = findObject(objects, ref);
  const common = { role: 'control-plane', cluster, object } as const;
  if (classRefOf(cluster)) {
    const classPart = valueAt(findObject(objects, classRefOf(cluster)), ['spec', 'controlPlane']);
    const templateKind = stringAt(classPart, ['templateRef', 'kind']) ?? stringAt(classPart, ['ref', 'kind']);
    return {
      ...common,
      name: ref?.name ?? `${cluster.metadata.name}-control-plane`,
      kind: ref?.kind ?? templateKind?.replace(/Template$/, '') ?? 'ControlPlane',
      api: apiVersionOf(cluster),
      home: {
        layout: 'topologyControlPlane',
        object: cluster,
        base: ['spec', 'topology', 'controlPlane'],
        classPart,
      },
    };
  }
  if (!object) return undefined;
  const isKubeadm = isKind(object, KUBEADM_CONTROL_PLANE);
  const home: Home = { layout: isKubeadm ? 'kubeadm' : 'otherControlPlane', object, base: ['spec'] };
  // Other providers number their versions apart from Cluster API.
  const api = apiVersionOf(isKubeadm ? object : cluster);
  return { ...common, name: object.metadata.name, kind: object.kind, api, home };
}

function workersOf(cluster: KubeObject, objects: KubeObject[], clusterClass?: KubeObject): Group[] {
  return WORKERS.flatMap(({ role, kind, list, label, plain, topology }) => {
    const own = objects.filter(
      (object) =>
        isKind(object, kind) &&
        object.metadata.namespace === cluster.metadata.namespace &&
        clusterNameOf(object) === cluster.metadata.name,
    );
    const common = { role, kind: kind.kind, api: apiVersionOf(cluster), cluster };
    const entriesPath = ['spec', 'topology', 'workers', list];
    const entries = listAt(cluster, entriesPath).map((entry, index): Group => {
      const name = stringAt(entry, ['name']) ?? '';
      const classPart = listAt(clusterClass, ['spec', 'workers', list]).find(
        (part) => stringAt(part, ['class']) === stringAt(entry, ['class']),
      );
      const object = own.find(
        (candidate) => isTopologyOwned(candidate) && candidate.metadata.labels?.[label] === name,
      );
      return {
        ...common,
        name,
        object,
        home: { layout: topology, object: cluster, base: [...entriesPath, index], classPart },
      };
    });
    const standalone = own
      .filter((object) => !entries.some((entry) => entry.object === object))
      .map((object): Group => ({
        ...common,
        name: object.metadata.name,
        object,
        home: { layout: plain, object, base: ['spec'] },
      }));
    return [...entries, ...standalone];
  });
}

export const WELL_KNOWN_GROUPS = ['infra', 'default'] as const;
export type WellKnownGroup = (typeof WELL_KNOWN_GROUPS)[number];

/** Clusters that share a namespace cannot all have a `default`, so `<cluster>-default` counts too. */
export function wellKnownName(name: string, clusterName: string): WellKnownGroup | undefined {
  return WELL_KNOWN_GROUPS.find((known) => name === known || name === `${clusterName}-${known}`);
}

export function isDefaultGroup({ name, role, cluster }: Group): boolean {
  return role === 'worker' && wellKnownName(name, cluster.metadata.name) === 'default';
}

/** Where a worker group stands: `infra`, `default`, then the rest. */
export function workerRank(name: string, clusterName: string): number {
  const known = wellKnownName(name, clusterName);
  return known ? WELL_KNOWN_GROUPS.indexOf(known) : WELL_KNOWN_GROUPS.length;
}

/** The cluster's groups among `objects`: the control plane, then the workers by rank and name. */
export function groupsOf(cluster: KubeObject, objects: KubeObject[]): Group[] {
  const clusterClass = findObject(objects, classRefOf(cluster));
  const controlPlane = controlPlaneOf(cluster, objects);
  const rank = ({ name }: Group): number => workerRank(name, cluster.metadata.name);
  const workers = workersOf(cluster, objects, clusterClass).sort(
    (a, b) => rank(a) - rank(b) || compareNames(a.name, b.name),
  );
  return controlPlane ? [controlPlane, ...workers] : workers;
}

export function findGroup(groups: Group[], { name, kind }: GroupId): Group | undefined {
  const ofKind = groups.filter((group) => !kind || group.kind === kind);
  return (
    ofKind.find((group) => group.name === name) ??
    ofKind.find((group) => group.object?.metadata.name === name)
  );
}

export function isTopology(group: Group): boolean {
  return group.home.layout.startsWith('topology');
}

export function ownsMachine(group: Group, { group: owner }: Machine): boolean {
  if (owner?.role !== group.role) return false;
  return owner.role === 'control-plane' || owner.object === group.object?.metadata.name;
}

const byOwner = oncePer((machines: Machine[]) =>
  groupBy(machines, ({ group }) => (group?.role === 'control-plane' ? undefined : group?.object)),
);

/** The group's own, out of a cluster's machines. */
export function machinesOf(group: Group, machines: Machine[]): Machine[] {
  const name = group.role === 'control-plane' ? undefined : group.object?.metadata.name;
  return (byOwner(machines).get(name) ?? []).filter((machine) => ownsMachine(group, machine));
}

/** The group's machines that are not on their way out already. */
export function standingMachines(group: Group, machines: Machine[]): Machine[] {
  return machinesOf(group, machines).filter(({ deletedAt }) => !deletedAt);
}

const IN_MACHINE_TEMPLATE: Path = ['spec', 'machineTemplate', 'infrastructureRef'];

/** Where a control plane refers to its machine template: by the two contracts, and then as providers did before them. */
export const TEMPLATE_REFERENCES: Path[] = [
  ['spec', 'machineTemplate', 'spec', 'infrastructureRef'],
  IN_MACHINE_TEMPLATE,
  ['spec', 'infrastructureTemplate'],
  ['spec', 'infrastructureRef'],
];

/** The path of the machine template's reference in the group's own object. */
export function infrastructurePath({ role, object }: Group): Path {
  if (role !== 'control-plane') return ['spec', 'template', 'spec', 'infrastructureRef'];
  const used = TEMPLATE_REFERENCES.find((path) => object && referenceAt(object, path));
  return used ?? IN_MACHINE_TEMPLATE;
}

export const BOOTSTRAP_PATH = ['spec', 'template', 'spec', 'bootstrap', 'configRef'];

export function infrastructureRefOf(group: Group): ObjectRef | undefined {
  return group.object && referenceAt(group.object, infrastructurePath(group));
}

export function bootstrapRefOf(group: Group): ObjectRef | undefined {
  return group.object && referenceAt(group.object, BOOTSTRAP_PATH);
}
