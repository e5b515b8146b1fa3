import { classRefOf, conditionsOf, referenceAt } from '@/lib/capi/api';
import { machinesOf, type Group } from '@/lib/capi/group';
import type { Machine } from '@/lib/capi/machine';
import { isFrozen } from '@/lib/capi/pause';
import { findCondition } from '@/lib/kube/conditions';
import type { KubeObject } from '@/lib/kube/object';
import { providerName } from '@/lib/providers';
import { count } from '@/lib/text';
import { toGroupRow, type GroupRow } from './group-row';

export interface ReadyCount {
  ready: number | null;
  desired: number | null;
}

/** A cluster as the management cluster alone knows it. */
export interface ClusterRow {
  namespace: string;
  name: string;
  provider: string | null;
  clusterClass: string | null;
  version: string | null;
  controlPlane: ReadyCount;
  workers: ReadyCount;
  /** What is under way, and what is wrong. */
  activity: string[];
  trouble: string[];
  createdAt: string | null;
}

function sum(counts: (number | null)[]): number | null {
  return counts.includes(null) ? null : counts.reduce((total: number, each) => total + (each ?? 0), 0);
}

function troubleOf(cluster: KubeObject, rows: GroupRow[], machines: Machine[]): string[] {
  const probe = findCondition(conditionsOf(cluster), 'RemoteConnectionProbe');
  const failed = machines.filter(({ nodeName, ready, deletedAt }) => nodeName && !ready && !deletedAt).length;
  return [
    ...(probe?.status === 'False' ? ['Cluster API cannot reach it'] : []),
    ...(failed > 0 ? [`${count(failed, 'node')} not Ready`] : []),
    ...rows.flatMap(({ name, notices }) =>
      notices.filter(({ severity }) => severity === 'error').map(({ message }) => `${name}: ${message}`),
    ),
  ];
}

export function toClusterRow(
  cluster: KubeObject,
  groups: Group[],
  objects: KubeObject[],
  machines: Machine[] | undefined,
  now: number,
): ClusterRow {
  const rows = groups.map((group) => {
    const row = toGroupRow({ group, objects }, { machines }, now);
    const own = machines && machinesOf(group, machines).filter(({ ready, deletedAt }) => ready && !deletedAt);
    const withoutMachines = row.machines === null || (row.machines === 0 && row.reportedReady !== null);
    return { ...row, ready: withoutMachines ? row.reportedReady : (own?.length ?? null) };
  });
  const total = (part: GroupRow[]): ReadyCount => ({
    ready: sum(part.map(({ ready }) => ready)),
    desired: sum(part.map(({ desired }) => desired)),
  });
  const controlPlane = rows.find(({ role }) => role === 'control-plane');
  const infrastructure = referenceAt(cluster, ['spec', 'infrastructureRef']);
  const states = [
    cluster.metadata.deletionTimestamp && 'Deleting',
    isFrozen(cluster) && 'Frozen',
    ...rows.map(({ name, activity }) => activity && `${name}: ${activity}`),
  ];
  return {
    namespace: cluster.metadata.namespace ?? '',
    name: cluster.metadata.name,
    provider: infrastructure ? providerName(infrastructure.kind) : null,
    clusterClass: classRefOf(cluster)?.name ?? null,
    version: controlPlane?.version ?? null,
    controlPlane: controlPlane ? total([controlPlane]) : { ready: null, desired: null },
    workers: total(rows.filter((row) => row !== controlPlane)),
    activity: states.filter((state) => typeof state === 'string'),
    trouble: troubleOf(cluster, rows, machines ?? []),
    createdAt: cluster.metadata.creationTimestamp ?? null,
  };
}
